//! What each thing on the overlay looks like.

use bevy::prelude::*;
use bevy_ecs_tilemap::prelude::*;

use super::{OverlayStyle, canvas::Canvas};
use crate::prelude::*;

/// Draws on one board, in its own space, at a size that fits its tiles.
pub struct Marks<'a> {
    pub canvas: Canvas,
    style: &'a OverlayStyle,
    layout: Layout,
    corners: Vec<Vec2>,
    /// The width of a line.
    stroke: f32,
}

impl<'a> Marks<'a> {
    pub fn new(layout: Layout, style: &'a OverlayStyle) -> Self {
        let corners = layout.corners();
        let span = 2.0 * corners.iter().fold(Vec2::ZERO, |span, corner| span.max(*corner));
        Self {
            canvas: Canvas::default(),
            stroke: span.min_element() * style.line_width,
            style,
            layout,
            corners,
        }
    }

    pub fn frame(&mut self, tile: TilePos, color: Color) {
        let center = self.layout.center(tile);
        self.canvas.outline(
            center,
            &self.corners,
            -0.04..0.16,
            self.style.edge.with_alpha(color.alpha()),
        );
        self.canvas.outline(center, &self.corners, 0.0..0.12, color);
    }

    pub fn arrow(&mut self, route: &Route) {
        let tiles = std::iter::once(route.start().tile).chain(route.tiles());
        let mut points: Vec<_> = tiles.map(|tile| self.layout.center(tile)).collect();
        let [.., before, end] = points[..] else {
            return;
        };
        let ahead = (end - before).normalize_or_zero() * self.stroke;
        points.pop();
        points.push(end - ahead);
        for (color, grown) in self.edged(self.style.route) {
            let head = [2.0 * ahead, 1.7 * ahead.perp() - ahead, -1.7 * ahead.perp() - ahead];
            self.canvas.line(&points, self.stroke * (1.0 + grown), color);
            self.canvas.polygon(
                head.map(|corner| end - 0.3 * ahead + corner * (1.0 + 0.6 * grown)),
                color,
            );
        }
    }

    pub fn cross(&mut self, tile: TilePos) {
        let center = self.layout.center(tile);
        for (color, grown) in self.edged(self.style.no_route) {
            for arm in [vec2(1.5, 1.5), vec2(1.5, -1.5)].map(|arm| arm * self.stroke) {
                self.canvas.line(&[center - arm, center + arm], self.stroke * (1.0 + grown), color);
            }
        }
    }

    /// A dark, wider pass and then the colour, so that a mark reads on any ground.
    fn edged(&self, color: Color) -> [(Color, f32); 2] {
        [(self.style.edge.with_alpha(color.alpha()), 0.5), (color, 0.0)]
    }
}
