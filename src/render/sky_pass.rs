//! The sky, or the plain backdrop that stands in for it.

use anyhow::Result;

use super::Pass;
use super::pipelines::{Key, Program};
use crate::workspace::frame::Label;

const CUBE_TRIANGLES: u32 = 12;

pub fn draw(pass: &mut Pass) -> Result<()> {
    pass.labelled(Label::Sky, |pass| {
        pass.bind(Key::plain(Program::Sky))?;
        pass.drawing.set_tests(true, false, false);
        pass.drawing.push(&pass.view.sky_wvp);
        pass.drawing.draw(CUBE_TRIANGLES * 3, 0..1);
        pass.drawing.timestamp("sky");
        *pass.triangles += u64::from(CUBE_TRIANGLES);
        Ok(())
    })
}
