enable f16;

struct Settings {
    turn: mat2x2f,
    gain: f16,
    tint: vec3h,
}
struct Particle {
    position: vec3f,
    age: i32,
    spin: mat2x3f,
}
struct Particles {
    live: atomic<i32>,
    all: array<Particle>,
}

@group(0) @binding(0) var<uniform> settings: Settings;
@group(1) @binding(2) var<storage, read_write> particles: Particles;
var<immediate> step: f32;
var<workgroup> oldest: atomic<i32>;

fn advance(particle: ptr<storage, Particle, read_write>) {
    particle.position.xy += settings.turn * vec2f(step, f32(settings.tint.y));
    particle.age++;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
    advance(&particles.all[id.x]);
    let before = atomicMax(&oldest, particles.all[id.x].age);
    if atomicCompareExchangeWeak(&particles.live, before, 0).exchanged {
        particles.all[groups.x] = particles.all[arrayLength(&particles.all) - 1];
        atomicSub(&particles.live, 1);
    }
}
