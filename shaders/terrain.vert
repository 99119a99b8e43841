#version 450
// Every chunk is an instance of one small grid, which reads its heights from a texture.
#include "view.glsl"
#include "terrain.glsl"

// Column, row, and 1 at the foot of a skirt.
layout(location = 0) in uvec4 corner;
// The first sample's column and row, the level of detail, and 1 if culled.
layout(location = 1) in uvec4 chunk;
layout(location = 2) in vec3 blend_skirt_pixel;

// For the normals, and for the cover.
layout(location = 0) out vec4 uv;
layout(location = 1) out vec3 from_eye;
layout(location = 2) out vec4 haze;
#ifndef DUNES
layout(location = 5) flat out float pixel;
#endif
#ifdef DRAPE
layout(location = 3) out vec2 drape_uv;
#endif
#ifdef EXTRAS
layout(location = 4) out vec2 level_and_culled;
#endif

float height_at(ivec2 place) {
    return texelFetch(sampler2D(heights, exact), place - draw.page_first, 0).r - ground.anchor_texel;
}

void main() {
    int stride = 1 << chunk.z;
    // Chunks overhang a grid whose size is not a power of two; those vertices fold onto its edge.
    ivec2 place = min(ivec2(chunk.xy) + ivec2(corner.xy) * stride, ground.last);

    // The parent has every other vertex. The rest lie on one of its edges, between these two.
    ivec2 odd = ivec2(corner.xy & 1u) * min(ground.last - place, 1) * stride;
    ivec2 before = place - odd;
    ivec2 after = min(place + odd, ground.last);
    float between = float(odd.x + odd.y) / float(max(after.x - before.x + after.y - before.y, 1));
    float height = mix(mix(height_at(before), height_at(after), between), height_at(place), blend_skirt_pixel.x);

    ivec2 offset = place - ground.anchor;
    vec3 position = vec3(float(offset.x), height, float(offset.y)) * ground.spacing;
    from_eye = position + ground.anchor_from_eye;
    // The terrain's own edge has no neighbour, and so no gap to close.
    ivec2 from_edge = min(place, ground.last - place);
    position.y -= float(min(int(corner.z), min(from_edge.x, from_edge.y))) * blend_skirt_pixel.y;
    gl_Position = draw.wvp * vec4(position, 1.0);

    uv = vec4((vec2(place - draw.page_first) + 0.5) / vec2(draw.page_size), vec2(place) * ground.to_cover.xy + ground.to_cover.zw);
    haze = haze_at(from_eye);
#ifndef DUNES
    pixel = blend_skirt_pixel.z;
#endif
#ifdef DRAPE
    drape_uv = vec2(place) * ground.to_drape.xy + ground.to_drape.zw;
#endif
#ifdef EXTRAS
    level_and_culled = vec2(float(chunk.z) + 1.0 - blend_skirt_pixel.x, float(chunk.w));
#endif
}
