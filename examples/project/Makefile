# The same two variants as build.rs, from the command, as SPIR-V.
SMALT ?= smalt

all: build/clear.spv build/foggy.spv

build/clear.spv: FOG = false
build/foggy.spv: FOG = true

build/%.spv: shaders/scene.wesl
	$(SMALT) $< --define FOG=$(FOG) --define MAX_LIGHTS=4 -o $@ --depfile $@.d

-include $(wildcard build/*.d)
