//! Numbers drawn as lines, so that the overlay needs no font.

use bevy::prelude::*;

use super::canvas::Canvas;

/// Each digit as one stroke, on a grid 4 wide and 8 high.
#[rustfmt::skip]
const STROKES: [&[(u8, u8)]; 10] = [
    &[(1, 0), (0, 1), (0, 7), (1, 8), (3, 8), (4, 7), (4, 1), (3, 0), (1, 0)],
    &[(0, 6), (2, 8), (2, 0), (0, 0), (4, 0)],
    &[(0, 7), (1, 8), (3, 8), (4, 7), (4, 5), (0, 1), (0, 0), (4, 0)],
    &[(0, 7), (1, 8), (3, 8), (4, 7), (4, 5), (3, 4), (2, 4), (3, 4), (4, 3), (4, 1), (3, 0), (1, 0), (0, 1)],
    &[(3, 0), (3, 8), (0, 3), (0, 2), (4, 2)],
    &[(4, 8), (0, 8), (0, 5), (3, 5), (4, 4), (4, 1), (3, 0), (0, 0)],
    &[(3, 8), (1, 8), (0, 6), (0, 1), (1, 0), (3, 0), (4, 1), (4, 4), (3, 5), (0, 4)],
    &[(0, 8), (4, 8), (1, 0)],
    &[(1, 4), (0, 5), (0, 7), (1, 8), (3, 8), (4, 7), (4, 5), (3, 4), (1, 4), (0, 3), (0, 1), (1, 0), (3, 0), (4, 1), (4, 3), (3, 4)],
    &[(1, 0), (3, 0), (4, 2), (4, 7), (3, 8), (1, 8), (0, 7), (0, 4), (1, 3), (4, 4)],
];
const ADVANCE: f32 = 6.5;

pub fn write(canvas: &mut Canvas, number: u32, center: Vec2, height: f32, color: Color) {
    let digits = number.to_string();
    let unit = height / 8.0;
    for (index, digit) in digits.bytes().enumerate() {
        let middle = vec2(2.0 + ((digits.len() - 1) as f32 / 2.0 - index as f32) * ADVANCE, 4.0);
        let stroke = STROKES[usize::from(digit - b'0')].iter();
        let points: Vec<_> =
            stroke.map(|&(x, y)| center + (vec2(x.into(), y.into()) - middle) * unit).collect();
        canvas.line(&points, 1.6 * unit, color);
    }
}
