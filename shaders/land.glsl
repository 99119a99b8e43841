// Water, sand, grass, forest, rock and snow, chosen by height and slope.

struct Surface {
    vec3 albedo;
    vec3 normal;
};

// The detail texture holds a height, its two slopes, and a speckle, each centred on a half.
vec4 detail_at(vec2 uv) {
    return texture(sampler2D(detail, repeating), uv) * 2.0 - 1.0;
}

// The plane that detail is laid in: the ground, or the side that a cliff faces, so that nothing stretches.
struct Plane {
    vec3 across;
    vec3 along;
};

Plane plane_for(vec3 normal) {
    float east = step(normal.y * 1.25, abs(normal.x)) * step(abs(normal.z), abs(normal.x));
    float north = step(normal.y * 1.25, abs(normal.z)) * (1.0 - east);
    return Plane(vec3(1.0 - east, east, 0.0), vec3(0.0, north, 1.0 - north));
}

// `size` is one of `ground.detail`. Where a repeat covers only a few pixels it has faded to nothing, and is not read.
vec4 detail_in(Plane plane, vec3 from_eye, vec4 size, float pixel, float warp) {
    vec4 found = vec4(0.0);
    if (pixel * size.w < 0.16) {
        vec3 point = from_eye * size.w + size.xyz;
        found = detail_at(vec2(dot(point, plane.across), dot(point, plane.along)) + warp);
    }
    return found;
}

// `baked` is the cover: sun, sky, broad noise and bulge. `pixel` is in world units, and the same all over a triangle.
Surface land(vec3 from_eye, vec3 normal, vec4 baked, float pixel) {
    Plane plane = plane_for(normal);
    // Each size is warped by the one above, so that its repeats never line up.
    vec4 broad = detail_in(plane, from_eye, ground.detail[0], pixel, baked.z * 0.6);
    vec4 middle = detail_in(plane, from_eye, ground.detail[1], pixel, broad.x * 0.05);
    vec4 fine = detail_in(plane, from_eye, ground.detail[2], pixel, middle.x * 0.08);

    float patches = baked.z * 2.0 - 1.0;
    float bulge = baked.w * 2.0 - 1.0;
    float ragged = broad.x * 0.75 + middle.x * 0.4 + fine.x * 0.1;
    float steep = 1.0 - normal.y;
    float wander = patches * 0.7 + ragged * 0.7;
    float alpine = (from_eye.y - ground.bands.y) / ground.bands.w + wander + bulge * 0.4;
    // Snow lingers in hollows and on slopes that face north.
    float wintry = (from_eye.y - ground.bands.z) / ground.bands.w + wander - bulge * 1.1 + normal.z * 0.9;

    float high = smoothstep(-0.6, 1.6, alpine);
    vec3 meadow = mix(vec3(0.135, 0.205, 0.05), vec3(0.25, 0.25, 0.085), clamp(0.35 + patches * 0.5 + broad.x * 0.45, 0.0, 1.0));
    vec3 albedo = mix(meadow, vec3(0.25, 0.215, 0.115), high) * (1.0 + middle.w * 0.14 + middle.x * 0.2 + fine.w * 0.4 + fine.x * 0.3);

    float wooded = smoothstep(-0.07, 0.07, min(min(steep * 30.0, 0.5) - 0.12 + patches * 0.5 + ragged * 0.55, -alpine * 0.5));
    vec3 forest = mix(vec3(0.06, 0.125, 0.035), vec3(0.028, 0.072, 0.036), clamp(0.75 + alpine * 0.16 + broad.x * 0.4, 0.0, 1.0));
    albedo = mix(albedo, forest * (1.0 + broad.w * 0.45 + middle.x * 0.4 + middle.w * 0.3 + fine.w * 0.5), wooded);

    float shore = (from_eye.y - ground.bands.x) / ground.bands.w;
    float sandy = 1.0 - smoothstep(0.0, 0.05, shore + ragged * 0.03 + steep * 0.2);
    albedo = mix(albedo, vec3(0.5, 0.42, 0.27) * (1.0 + fine.w * 0.12 + middle.x * 0.12), sandy);

    float rocky = smoothstep(0.2, 0.25, steep + ragged * 0.1 + bulge * 0.03 + clamp(alpine, 0.0, 4.0) * 0.042);
    vec3 rock = mix(vec3(0.2, 0.19, 0.185), vec3(0.33, 0.275, 0.215), clamp(0.5 + patches * 0.6 + broad.x * 0.6, 0.0, 1.0));
    albedo = mix(albedo, rock * (1.0 + broad.w * 0.2 + middle.x * 0.35 + fine.x * 0.35 + fine.w * 0.2), rocky);

    float snowy = smoothstep(0.0, 0.22, wintry - max(steep - 0.16, 0.0) * 16.0);
    albedo = mix(albedo, vec3(0.66, 0.69, 0.74), snowy);

    float sea = 1.0 - smoothstep(0.0005, 0.002, abs(shore));
    albedo = mix(albedo, vec3(0.02, 0.075, 0.14), sea);

    float rough = mix(0.3 + 0.15 * wooded + 0.55 * rocky, 0.14, max(snowy, sea));
    vec2 bumps = (broad.yz * 0.55 + middle.yz * 0.65 + fine.yz * 0.7) * rough;
    return Surface(albedo, normalize(normal - plane.across * bumps.x - plane.along * bumps.y));
}

// The ripple texture has the same channels as the detail.
Surface dunes(vec3 from_eye, vec3 normal, vec4 baked) {
    vec4 ripple = detail_at(from_eye.xz * ground.detail[2].w + ground.detail[2].xz + baked.z * 1.5);
    vec3 albedo = mix(vec3(0.56, 0.31, 0.13), vec3(0.68, 0.45, 0.22), baked.z * 0.5 + baked.w * 0.5);
    // Sand slides down steep faces, and takes the ripples with it. The normal stays near enough to unit length.
    vec2 bumps = ripple.yz * (clamp(normal.y * 5.0 - 3.9, 0.15, 1.0) * 0.24);
    return Surface(albedo * (1.0 + ripple.w * 0.14 + ripple.x * 0.05), normal - vec3(bumps.x, 0.0, bumps.y));
}
