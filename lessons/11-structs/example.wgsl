// Measures each point along a direction.

struct Ruler {
    direction: vec3f,
    zero: f32,
}

@group(0) @binding(0) var<uniform> ruler: Ruler;
@group(0) @binding(1) var<storage, read> points: array<vec3f>;
@group(0) @binding(2) var<storage, read_write> lengths: array<f32>;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&points) {
        lengths[id.x] = dot(points[id.x], ruler.direction) - ruler.zero;
    }
}
