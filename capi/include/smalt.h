/* The C interface of Smalt, a WGSL compiler.
 *
 * Text is UTF-8. What a function returns belongs to the object that it came from, and lives until
 * that is freed. A SmaltModule never changes, so threads may share one. Each function accepts NULL
 * for an object.
 *
 * No function unwinds or aborts on a bad shader, provided that the calling thread has 1 MiB of
 * stack, or 2 MiB with an unoptimised library. Some platforms give a new thread less than that.
 */

#ifndef SMALT_H
#define SMALT_H

/* Generated from src/ by `UPDATE_HEADER=1 cargo test -p smalt-capi`. Do not edit. */

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A checked shader.
typedef struct SmaltModule SmaltModule;

// The outcome of a call, which is never NULL. Free it with `smalt_result_free`.
typedef struct SmaltResult SmaltResult;

// What to make of a module: one of the `SMALT_TARGET_` constants.
typedef uint32_t SmaltTarget;

// The value of an override.
typedef struct SmaltOverride {
  // Its name, or its `@id` in decimal.
  const char *key;
  // The value; a `bool` is 0 or 1.
  double value;
} SmaltOverride;

// What to translate, and how. Zero in a field asks for its default.
typedef struct SmaltRequest {
  // The language.
  SmaltTarget target;
  // The only entry point to keep, or NULL for all of them.
  const char *entry_point;
  // The values of overrides. It may be NULL only if there are none.
  const struct SmaltOverride *overrides;
  // How many of those there are.
  size_t override_count;
  // The options as JSON, as in an options file, or NULL.
  const char *options;
  // Whether the result should have reflection.
  bool reflect;
} SmaltRequest;

// How serious a diagnostic is: one of the `SMALT_SEVERITY_` constants.
typedef uint32_t SmaltSeverity;

// One message. If it has no place in the source, the numbers after `message` are zero.
typedef struct SmaltDiagnostic {
  // How serious it is.
  SmaltSeverity severity;
  // What is wrong.
  const char *message;
  // The line, from 1.
  uint32_t line;
  // The column in code points, from 1.
  uint32_t column;
  // Where it starts, in bytes.
  uint32_t offset;
  // Its length in bytes.
  uint32_t length;
  // The column in UTF-16 code units, from 1.
  uint32_t utf16_column;
  // Where it starts, in UTF-16 code units.
  uint32_t utf16_offset;
  // Its length in UTF-16 code units.
  uint32_t utf16_length;
} SmaltDiagnostic;

// Nothing: only make the checks of pipeline creation.
#define SMALT_TARGET_CHECK 0

// SPIR-V for Vulkan.
#define SMALT_TARGET_SPIRV 1

// HLSL for Direct3D 12.
#define SMALT_TARGET_HLSL 2

// WGSL.
#define SMALT_TARGET_WGSL 3

// MSL for Metal.
#define SMALT_TARGET_MSL 4

// GLSL for OpenGL and WebGL 2.
#define SMALT_TARGET_GLSL 5

// Worth knowing.
#define SMALT_SEVERITY_INFO 0

// Probably a mistake, but the shader is valid.
#define SMALT_SEVERITY_WARNING 1

// The shader or the call is wrong.
#define SMALT_SEVERITY_ERROR 2

// A bug in Smalt.
#define SMALT_SEVERITY_INTERNAL 3

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Smalt's version, such as "0.1.0".
const char *smalt_version(void);

// Checks `length` bytes of WGSL. Sets `*module` to the checked shader, or to NULL if it is wrong.
// `path` names the shader in messages, and `options` is JSON.
//
// # Safety
//
// `source` must point to `length` bytes. Each other argument may be NULL; otherwise `path` and
// `options` must end with a zero, and `module` must be writable.
struct SmaltResult *smalt_check(const char *source,
                                size_t length,
                                const char *path,
                                const char *options,
                                struct SmaltModule **module);

// Describes a module as it is declared; see `smalt_result_reflection`.
//
// # Safety
//
// `module` must be NULL, or from `smalt_check` and not freed.
struct SmaltResult *smalt_reflect(const struct SmaltModule *module);

// Translates a module, and leaves it unchanged.
//
// # Safety
//
// `module` must be NULL, or from `smalt_check` and not freed. `request` must be NULL or valid,
// with strings that end with a zero and with `override_count` overrides.
struct SmaltResult *smalt_translate(const struct SmaltModule *module,
                                    const struct SmaltRequest *request);

// Frees a module. Results that came from it stay valid.
//
// # Safety
//
// `module` must be NULL, or from `smalt_check`, not freed and not in use.
void smalt_module_free(struct SmaltModule *module);

// Whether the call succeeded. It may have warnings all the same.
//
// # Safety
//
// `result` must not have been freed.
bool smalt_result_ok(const struct SmaltResult *result);

// The diagnostic at `index`, or NULL past the last.
//
// # Safety
//
// `result` must not have been freed.
const struct SmaltDiagnostic *smalt_result_diagnostic(const struct SmaltResult *result,
                                                      size_t index);

// All diagnostics as text for people, with source excerpts and notes. It may be empty.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_report(const struct SmaltResult *result);

// The SPIR-V, or NULL if there is none. Sets `*word_count`.
//
// # Safety
//
// `result` must not have been freed, and `word_count` must be NULL or writable.
const uint32_t *smalt_result_spirv(const struct SmaltResult *result, size_t *word_count);

// The code in a language that is text, or NULL if there is none.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_text(const struct SmaltResult *result);

// The name in the output of the entry point at `index`, or NULL past the last.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_entry_point(const struct SmaltResult *result, size_t index);

// The reflection as JSON, or NULL if there is none.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_reflection(const struct SmaltResult *result);

// What the output needs of the compiler, the device and the pipeline, as JSON, or NULL if the call
// was no translation.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_requirements(const struct SmaltResult *result);

// For HLSL, JSON with `shader_model`, `uses_16bit_types` and `constants`; otherwise NULL.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_hlsl_requirements(const struct SmaltResult *result);

// For MSL, JSON with `slots`, `constants`, `immediates`, `workgroup_size` and
// `threadgroup_memory`; otherwise NULL.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_msl_interface(const struct SmaltResult *result);

// For GLSL, JSON with `slots`, `constants`, `extensions` and `pipeline`; otherwise NULL.
//
// # Safety
//
// `result` must not have been freed.
const char *smalt_result_glsl_requirements(const struct SmaltResult *result);

// Frees a result, and all that came from it.
//
// # Safety
//
// `result` must not have been freed.
void smalt_result_free(struct SmaltResult *result);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SMALT_H */
