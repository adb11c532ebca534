// Checks a shader once, translates it twice, and shows how mistakes are reported.

#include <smalt.h>
#include <stdio.h>
#include <string.h>

static const char SHADER[] =
    "override size: u32;\n"
    "@group(0) @binding(0) var<storage, read_write> numbers: array<u32>;\n"
    "@compute @workgroup_size(size)\n"
    "fn double(@builtin(global_invocation_id) id: vec3u) { numbers[id.x] *= 2; }\n";

static void print_diagnostics(const SmaltResult *result) {
    const SmaltDiagnostic *diagnostic;
    for (size_t i = 0; (diagnostic = smalt_result_diagnostic(result, i)); i++) {
        printf("%u:%u: %s\n", diagnostic->line, diagnostic->column, diagnostic->message);
    }
}

// Returns NULL if the shader is wrong.
static SmaltModule *check(const char *source) {
    SmaltModule *module;
    SmaltResult *result = smalt_check(source, strlen(source), "example.wgsl", NULL, &module);
    print_diagnostics(result);
    smalt_result_free(result);
    return module;
}

static const char *needs(const SmaltResult *result, SmaltTarget target) {
    switch (target) {
    case SMALT_TARGET_MSL:
        return smalt_result_msl_interface(result);
    case SMALT_TARGET_GLSL:
        return smalt_result_glsl_requirements(result);
    default:
        return smalt_result_hlsl_requirements(result);
    }
}

static void translate(const SmaltModule *module, SmaltTarget target, const char *options) {
    SmaltOverride size = {.key = "size", .value = 64};
    SmaltRequest request = {
        .target = target,
        .entry_point = "double",
        .overrides = &size,
        .override_count = 1,
        .options = options,
    };
    SmaltResult *result = smalt_translate(module, &request);
    size_t word_count;
    const uint32_t *words = smalt_result_spirv(result, &word_count);
    if (!smalt_result_ok(result)) {
        printf("%s\n", smalt_result_report(result));
    } else if (words) {
        printf("SPIR-V %#x, %zu words\n", words[1], word_count);
    } else {
        printf("%s", smalt_result_text(result));
        printf("entry point %s needs %s\n", smalt_result_entry_point(result, 0),
               needs(result, target));
    }
    smalt_result_free(result);
}

int main(void) {
    printf("Smalt %s\n", smalt_version());
    SmaltModule *module = check(SHADER);
    if (!module) {
        return 1;
    }

    SmaltResult *described = smalt_reflect(module);
    printf("%s\n", smalt_result_reflection(described));
    smalt_result_free(described);

    translate(module, SMALT_TARGET_SPIRV, "{\"spirv\": {\"version\": \"1.5\"}}");
    translate(module, SMALT_TARGET_HLSL, NULL);
    translate(module, SMALT_TARGET_MSL, NULL);
    translate(module, SMALT_TARGET_GLSL, NULL);
    translate(module, SMALT_TARGET_SPIRV, "{\"safety\": {\"speed\": true}}");
    smalt_module_free(module);

    // A wrong shader gives no module, and translating none is an error like any other.
    module = check("const a = 1;\nconst b = a + missing;");
    translate(module, SMALT_TARGET_SPIRV, NULL);
    smalt_module_free(module);
    return 0;
}
