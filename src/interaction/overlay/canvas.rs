//! Flat shapes, gathered into one mesh.

use bevy::{asset::RenderAssetUsages, mesh::PrimitiveTopology, prelude::*};

/// Triangles with a colour each. Later ones are drawn over earlier ones.
#[derive(Default)]
pub struct Canvas {
    positions: Vec<Vec3>,
    colors: Vec<[f32; 4]>,
}

impl Canvas {
    /// Fills a convex polygon.
    pub fn polygon(&mut self, corners: impl IntoIterator<Item = Vec2>, color: Color) {
        let mut corners = corners.into_iter();
        let (Some(first), Some(mut last)) = (corners.next(), corners.next()) else {
            return;
        };
        for corner in corners {
            self.positions.extend([first, last, corner].map(|point| point.extend(0.0)));
            last = corner;
        }
        self.colors.resize(self.positions.len(), color.to_linear().to_f32_array());
    }

    /// Draws a band just inside a tile's outline, as a share of the way to its centre.
    pub fn outline(
        &mut self,
        center: Vec2,
        corners: &[Vec2],
        band: std::ops::Range<f32>,
        color: Color,
    ) {
        let (outer, inner) = (1.0 - band.start, 1.0 - band.end);
        for (&a, &b) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.polygon(
                [a * outer, b * outer, b * inner, a * inner].map(|point| center + point),
                color,
            );
        }
    }

    pub fn disc(&mut self, center: Vec2, radius: f32, color: Color) {
        let rim = RegularPolygon::new(radius.abs(), 16).vertices(0.0);
        self.polygon(rim.into_iter().map(|point| center + point), color);
    }

    pub fn bar(&mut self, from: Vec2, to: Vec2, width: f32, color: Color) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.polygon([from - side, to - side, to + side, from + side], color);
    }

    /// Draws a line with round joints and ends.
    pub fn line(&mut self, points: &[Vec2], width: f32, color: Color) {
        for &[from, to] in points.array_windows() {
            self.bar(from, to, width, color);
        }
        for &point in points {
            self.disc(point, width / 2.0, color);
        }
    }

    /// The mesh, unless nothing was drawn.
    pub fn into_mesh(self) -> Option<Mesh> {
        (!self.positions.is_empty()).then(|| {
            Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
                .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
                .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
        })
    }
}
