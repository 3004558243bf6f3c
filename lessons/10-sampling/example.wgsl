// Samples a strip at u = 0, 1/8, 2/8 and so on, and keeps the red channel as a level.

@group(0) @binding(0) var strip: texture_2d<f32>;
@group(0) @binding(1) var strip_sampler: sampler;
@group(0) @binding(2) var<storage, read_write> levels: array<f32>;

@compute @workgroup_size(9)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let uv = vec2f(f32(id.x) / 8.0, 0.5);
    let colour = textureSampleLevel(strip, strip_sampler, uv, 0.0);
    levels[id.x] = round(colour.r * 255.0);
}
