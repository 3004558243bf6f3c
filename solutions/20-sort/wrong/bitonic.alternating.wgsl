// expect: wrong-output
// mistake: every other run is sorted downwards

struct Params {
    n: u32,
    span: u32,
    gap: u32,
}

var<immediate> params: Params;
@group(0) @binding(0) var<storage, read_write> data: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = id.x;
    let partner = i ^ params.gap;

    if i < partner && partner < params.n {
        let first = data[i];
        let second = data[partner];
        if (first > second) == ((i & params.span) == 0u) {
            data[i] = second;
            data[partner] = first;
        }
    }
}
