//! ESRI ASCII grids: a few `key value` lines, then the heights from north to south.

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, dvec2};

use super::{Heights, Raster, checked_size, height_or_void};
use crate::terrain::{MapPlacement, Samples};

/// About 2 km. No survey in metres is this fine while lying within 360 of its map's origin.
const COARSEST_DEGREES: f64 = 0.02;

fn number(word: &str) -> Option<f64> {
    let spelled_otherwise = || match word.to_lowercase().as_str() {
        "null" | "na" | "*" | "-nan(ind)" | "-1.#ind" | "1.#qnan" => Some(f64::NAN),
        _ => word.replace(',', ".").replace('−', "-").parse().ok(),
    };
    word.parse().ok().or_else(spelled_otherwise)
}

struct Header {
    values: HashMap<String, f64>,
    has_decimal_comma: bool,
    /// The index of the line on which the heights start.
    end: usize,
}

impl Header {
    fn parse(lines: &[&str]) -> Result<Self> {
        let mut header = Self { values: HashMap::new(), has_decimal_comma: false, end: lines.len() };
        for (index, line) in lines.iter().enumerate() {
            let mut words = line
                .split(|letter: char| letter.is_whitespace() || "=:;".contains(letter))
                .filter(|word| !word.is_empty());
            let Some(key) = words.next() else { continue };
            if !key.starts_with(char::is_alphabetic) || number(key).is_some() {
                header.end = index;
                break;
            }
            let word = words.next().unwrap_or_default();
            let value = number(word)
                .with_context(|| format!("line {}: expected a key and a number, as in \"ncols 240\"", index + 1))?;
            header.has_decimal_comma |= word.contains(',');
            ensure!(
                header.values.insert(key.to_lowercase(), value).is_none(),
                "line {}: {key} is given twice",
                index + 1
            );
        }
        Ok(header)
    }

    fn get(&self, spellings: &[&str]) -> Option<f64> {
        spellings.iter().find_map(|key| self.values.get(*key).copied())
    }

    fn count(&self, key: &str) -> Result<u64> {
        let value = self.get(&[key]).with_context(|| format!("its header has no {key}; is it an ESRI ASCII grid?"))?;
        ensure!(value >= 0.0 && value.fract() == 0.0, "{key} must be a whole number, not {value}");
        Ok(value as u64)
    }

    /// The centre of the south-western cell along one axis.
    fn origin(&self, axis: char, cell: f64) -> f64 {
        let corner = self.get(&[&format!("{axis}llcorner")]).map(|corner| corner + cell / 2.0);
        corner.or(self.get(&[&format!("{axis}llcenter"), &format!("{axis}llcentre")])).unwrap_or(0.0)
    }
}

pub fn parse(text: &str) -> Result<Raster> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let lines: Vec<&str> = text
        .split(line_end)
        .map(|line| line.split('#').next().filter(|kept| kept.trim().is_empty()).unwrap_or(line))
        .collect();
    let header = Header::parse(&lines)?;
    let (size, count) = checked_size(header.count("ncols")?, header.count("nrows")?)?;
    let [across, down] = [["dx", "xcellsize", "xdim", "cellsize"], ["dy", "ycellsize", "ydim", "cellsize"]]
        .map(|keys| header.get(&keys));
    let cell = DVec2::from(across.zip(down).context("its header has no cellsize")?);
    ensure!(cell.x > 0.0 && cell.y > 0.0, "cellsize must be above 0, not {}", cell.min_element());

    let mut raster = Raster::new(size, Samples::Float(heights(&lines, &header, count)?), Heights::METRES);
    let south_west = dvec2(header.origin('x', cell.x), header.origin('y', cell.y));
    ensure!(south_west.is_finite(), "its corner is not a pair of finite numbers");
    let first = south_west + DVec2::Y * cell.y * f64::from(size.y - 1);
    let in_degrees = cell.max_element() <= COARSEST_DEGREES
        && first.x.abs() <= 360.0
        && first.y.abs().max(south_west.y.abs()) <= 90.0;
    raster.place(MapPlacement { first, step: cell * dvec2(1.0, -1.0), in_degrees, epsg: None }, 1.0)?;
    if in_degrees {
        raster
            .notices
            .push(format!("The cell size {} was taken as degrees. If it is metres, give it as --cell-size.", cell.x));
    }
    Ok(raster)
}

fn heights(lines: &[&str], header: &Header, count: usize) -> Result<Vec<f32>> {
    let words = |commas_separate: bool| {
        let separates = move |letter: char| {
            letter.is_whitespace() || matches!(letter, ';' | '\x1a') || (commas_separate && letter == ',')
        };
        let lines = lines.iter().enumerate().skip(header.end);
        lines
            .flat_map(move |(index, line)| {
                line.split(separates).map(move |word| (index + 1, word.trim_end_matches(',')))
            })
            .filter(|(_, word)| !word.is_empty())
    };
    // A comma is a decimal mark if the count is right that way, and otherwise a separator.
    let found = words(false).count();
    let commas_separate = found != count;
    ensure!(
        !commas_separate || words(true).count() == count,
        "its header promises {count} heights, but it has {found}"
    );
    let nodata = header.get(&["nodata_value", "nodata", "nodatavalue"]).map(|value| value as f32);
    let height = |(line, word): (usize, &str)| {
        if !header.has_decimal_comma && word.split_once(',').is_some_and(|(_, after)| after.len() == 3) {
            bail!(
                "line {line}: the comma in {word} could mark thousands or decimals; write it with a point or without"
            );
        }
        let value = number(word)
            .with_context(|| format!("line {line}: {:?} is not a number", word.chars().take(30).collect::<String>()))?;
        Ok(height_or_void(value as f32, nodata))
    };
    words(commas_separate).map(height).collect()
}
