//! Headerless heightmaps, little-endian: `.r16`, `.r32` (float), and `.raw` of 8 or 16 bits.

use std::io::Read;

use anyhow::{Result, bail};

use super::{Heights, Raster, Unclear, checked_size, files, height_or_void};
use crate::terrain::Samples;

pub fn read(mut source: impl Read, length: u64, extension: &str, size: Option<[u32; 2]>) -> Result<Raster> {
    let widths: &[u64] = match extension {
        "r16" => &[2],
        "r32" => &[4],
        // With no size given, floats are left out: a square of them is always also a square of bytes.
        _ if size.is_none() => &[1, 2],
        _ => &[1, 2, 4],
    };
    let shape = |bytes: u64| size.map_or([(length / bytes).isqrt(); 2], |size| size.map(u64::from));
    let fits = |&bytes: &u64| (shape(bytes)[0] * shape(bytes)[1]).checked_mul(bytes) == Some(length);
    let bytes = match (widths.iter().copied().find(fits), size) {
        (Some(bytes), _) => bytes,
        (None, None) => bail!(Unclear::RawSize(length)),
        (None, Some([width, height])) => bail!("its {length} bytes are not {width}x{height} samples; check --raw-size"),
    };
    let (size, count) = checked_size(shape(bytes)[0], shape(bytes)[1])?;
    if bytes == 4 {
        let mut samples = files::zeroed::<f32>(count)?;
        source.read_exact(bytemuck::cast_slice_mut(&mut samples))?;
        samples.iter_mut().for_each(|sample| *sample = height_or_void(f32::from_le_bytes(sample.to_ne_bytes()), None));
        let heights = Heights::of_bare_floats(&samples);
        return Ok(Raster::new(size, Samples::Float(samples), heights));
    }
    let mut samples = files::zeroed::<u16>(count)?;
    let mut row = vec![0; size.x as usize * bytes as usize];
    for samples in samples.chunks_mut(size.x as usize) {
        source.read_exact(&mut row)?;
        for (sample, stored) in samples.iter_mut().zip(row.chunks_exact(bytes as usize)) {
            *sample = u16::from_le_bytes([stored[0], stored.get(1).copied().unwrap_or(0)]);
        }
    }
    Ok(Raster::new(
        size,
        Samples::Integer(samples),
        Heights::Unscaled { full: if bytes == 1 { 255.0 } else { 65535.0 } },
    ))
}
