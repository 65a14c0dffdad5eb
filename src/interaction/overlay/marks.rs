//! What each thing on the overlay looks like.

use bevy::{platform::collections::HashSet, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::{OverlayStyle, canvas::Canvas, digits};
use crate::{board::Layout, model::Place, nav::queries::Route};

/// Draws on one board, in its own space, at a size that fits its tiles.
pub struct Marks<'a> {
    pub canvas: Canvas,
    style: &'a OverlayStyle,
    layout: Layout<'a>,
    corners: Vec<Vec2>,
    /// The width of a line.
    stroke: f32,
}

impl<'a> Marks<'a> {
    pub fn new(layout: Layout<'a>, style: &'a OverlayStyle) -> Self {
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

    /// Tints each tile.
    pub fn fill(&mut self, tiles: &[TilePos], color: Color) {
        for center in tiles.iter().map(|&tile| self.layout.center(tile)) {
            self.canvas.polygon(self.corners.iter().map(|corner| center + corner * 0.94), color);
        }
    }

    /// Marks the corners of each tile, like a sight, which leaves what stands there in view.
    pub fn brackets(&mut self, tiles: &[TilePos], color: Color) {
        let count = self.corners.len();
        for center in tiles.iter().map(|&tile| self.layout.center(tile)) {
            for (color, grown) in self.edged(color) {
                for (index, &corner) in self.corners.iter().enumerate() {
                    let corner = corner * 0.76;
                    for next in
                        [index + 1, index + count - 1].map(|next| self.corners[next % count] * 0.76)
                    {
                        let width = self.stroke * (0.45 + grown * 0.6);
                        let along = (next - corner).normalize_or_zero();
                        let tip = corner.lerp(next, 0.26) + along * self.stroke * grown * 0.3;
                        self.canvas.bar(
                            center + corner - along * width / 2.0,
                            center + tip,
                            width,
                            color,
                        );
                    }
                }
            }
        }
    }

    /// Stripes each tile, so that the mark differs from a fill by more than its colour.
    pub fn hatch(&mut self, tiles: &[TilePos], color: Color) {
        // Chords parallel to a long diagonal, from the middle of one edge to the middle of another.
        // On hexes, one that slants, or the stripes would pass for edges.
        let half = self.corners.len() / 2;
        let corner = |index: usize| self.corners[(index + half - 2) % self.corners.len()];
        let side = [corner(0).lerp(corner(1), 0.5), corner(half).lerp(corner(half - 1), 0.5)];

        let stripes = [[corner(0), corner(half)], side, side.map(|end| -end)];
        for center in tiles.iter().map(|&tile| self.layout.center(tile)) {
            for [from, to] in stripes {
                self.canvas.bar(center + from * 0.96, center + to * 0.96, self.stroke * 0.3, color);
            }
        }
    }

    /// Draws a line around a set of tiles.
    pub fn border(&mut self, tiles: &[TilePos], color: Color) {
        let inside: HashSet<_> = tiles.iter().copied().collect();
        for &tile in tiles {
            let center = self.layout.center(tile);
            for (&a, &b) in self.corners.iter().zip(self.corners.iter().cycle().skip(1)) {
                if !self.layout.beside(tile, a + b).is_some_and(|next| inside.contains(&next)) {
                    self.canvas
                        .polygon([a, b, b * 0.87, a * 0.87].map(|point| center + point), color);
                }
            }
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

    /// Draws the part of a route that lies on this board, with a number where each turn ends.
    pub fn arrow(&mut self, route: &Route, board: Entity, color: Color) {
        let places: Vec<_> = route.places().collect();
        // The line breaks where the route goes through a portal or round the world.
        let touches = |a: &Place, b: &Place| {
            let gap = self.layout.foot(a.tile) - self.layout.foot(b.tile);
            let next = self.corners.iter().cycle().skip(1);
            let mut neighbors = self.corners.iter().zip(next).flat_map(|(&a, &b)| [a + b, 2.0 * a]);
            a.board == b.board
                && neighbors.any(|offset| offset.distance(gap) < self.stroke.abs() / 4.0)
        };
        let runs = places.chunk_by(touches).filter(|run| run[0].board == board);
        let runs: Vec<Vec<_>> = runs
            .map(|run| run.iter().map(|place| self.layout.center(place.tile)).collect())
            .collect();
        let is_numbered = route.turns() > 1;
        for (color, grown) in self.edged(color) {
            for run in &runs {
                self.shaft(run, color, grown);
            }
        }
        for (turn, stop) in
            (1..).zip(route.stops()).filter(|(_, stop)| is_numbered && stop.board == board)
        {
            self.badge(stop.tile, turn, color);
        }
    }

    fn shaft(&mut self, points: &[Vec2], color: Color, grown: f32) {
        let [ref rest @ .., before, end] = *points else {
            return points.iter().for_each(|&point| {
                self.canvas.disc(point, self.stroke * (0.9 + grown / 2.0), color)
            });
        };
        let ahead = (end - before).normalize_or_zero() * self.stroke;
        let head = [2.0 * ahead, 1.7 * ahead.perp() - ahead, -1.7 * ahead.perp() - ahead];
        self.canvas.line(
            &[rest, &[before, end - ahead]].concat(),
            self.stroke * (1.0 + grown),
            color,
        );
        self.canvas
            .polygon(head.map(|corner| end - 0.3 * ahead + corner * (1.0 + 0.6 * grown)), color);
    }

    fn badge(&mut self, tile: TilePos, number: u32, color: Color) {
        let center = self.layout.center(tile);
        let width = number.ilog10() as f32 * 0.7 + 2.3;
        for (color, grown) in self.edged(color) {
            self.canvas.disc(center, self.stroke * (width + grown / 2.0), color);
        }
        let ink = self.style.edge.with_alpha(color.alpha());
        digits::write(&mut self.canvas, number, center, self.stroke * 2.5, ink);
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
