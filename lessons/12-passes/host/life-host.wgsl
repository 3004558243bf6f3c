// The kernel that `life-host` is given: one generation of Life.

// Bit k says whether a cell is alive next if k of the nine around and including it are.
const FATE = array(0x08u, 0x18u);

var<immediate> board: vec2u;
@group(0) @binding(0) var<storage, read> before: array<u32>;
@group(0) @binding(1) var<storage, read_write> after: array<u32>;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if all(id.xy < board) {
        let strides = vec2u(1u, board.x);
        var block = 0u;
        for (var k = 0u; k < 9u; k++) {
            block += before[dot((id.xy + board + vec2u(k % 3u, k / 3u) - 1u) % board, strides)];
        }
        let i = dot(id.xy, strides);
        after[i] = extractBits(FATE[before[i]], block, 1u);
    }
}
