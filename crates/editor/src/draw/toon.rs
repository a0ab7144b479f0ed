//! What MToon's shaders are told of a material.

use rig_io::Toon;
use three_d::{Program, Vec3, vec2, vec3};

use super::ground::StageView;

/// `metre` is the length of the model's own unit in stage space.
pub fn bind(program: &Program, toon: &Toon, view: &StageView, metre: f32) {
    for (name, color) in
        [("shade_color", toon.shade_color), ("matcap_color", toon.matcap_color), ("rim_color", toon.rim_color)]
    {
        program.use_uniform_if_required(name, Vec3::from(color));
    }
    program.use_uniform_if_required("ramp", vec3(toon.shift, toon.shift_scale, 1.0 - toon.sharpness));
    program.use_uniform_if_required("rim_shape", vec2(toon.rim_power, toon.rim_lift));
    program.use_uniform_if_required("drift", Vec3::from(toon.drift) * view.seconds);
    program.use_uniform_if_required("outline_color", Vec3::from(toon.outline_color).extend(toon.outline_lighting));
    let half_height = view.ray_from_screen.y_axis.length();
    let width = if toon.outline_on_screen { vec2(0.0, half_height) } else { vec2(metre, 0.0) };
    program.use_uniform_if_required("outline_width", width * toon.outline_width);
}
