//! Puts each unit's `Transform` where the unit is.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_ecs_tilemap::prelude::*;

use super::Step;
#[cfg(doc)]
use crate::prelude::*;
use crate::{
    MovementSystems,
    board::{BoardGeometry, plane_inverse},
    unit::{Footprint, OnTile, Units},
};

/// Places units on their tiles and glides them from one to the next, smoothly at any frame rate.
///
/// It sets the x and y of a unit's `Transform`, whatever the parents of the unit and of the map, and
/// leaves its rotation and scale alone, and its z unless the board has a [`DepthSort`]. To stand a unit
/// off centre, give it a [`TileOffset`].
#[derive(Default)]
pub struct GlidePlugin;

impl Plugin for GlidePlugin {
    fn build(&self, app: &mut App) {
        app.register_required_components::<OnTile, LastTick>()
            .add_systems(FixedFirst, before_tick)
            .add_systems(FixedLast, after_tick)
            .add_systems(
                PostUpdate,
                glide.in_set(MovementSystems::Glide).before(TransformSystems::Propagate),
            );
    }
}

/// On a unit: how far from its tile's centre it is drawn, in the same space as its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct TileOffset(pub Vec2);

/// On a unit: the plugin leaves its `Transform` to the game.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
pub struct NoGlide;

/// On a board: sets the z of its units, so that those nearer the viewer are drawn in front.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component, Default)]
pub struct DepthSort {
    /// The z at the height of the map's own origin.
    pub z: f32,
    /// How much it falls for each unit of distance up the map.
    pub slope: f32,
}

impl Default for DepthSort {
    fn default() -> Self {
        Self { z: 100.0, slope: 0.001 }
    }
}

impl DepthSort {
    /// The z for something that stands at a [`Layout::foot`], such as a tree among the units.
    pub fn z_at(self, foot: Vec2) -> f32 {
        self.z - foot.y * self.slope
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Pose {
    from: TilePos,
    to: TilePos,
    fraction: f32,
}

impl Pose {
    fn new(on: &OnTile, step: Option<&Step>) -> Self {
        // Through a portal or round the world, a unit waits out the step and then appears.
        let step = step.filter(|step| step.slides);
        Self {
            from: on.0,
            to: step.map_or(on.0, |step| step.to().tile),
            fraction: step.map_or(0.0, Step::fraction),
        }
    }

    fn point(self, of_tile: impl Fn(TilePos) -> Vec2) -> Vec2 {
        let from = of_tile(self.from);
        if self.from == self.to { from } else { from.lerp(of_tile(self.to), self.fraction) }
    }
}

/// A unit's poses at the two ends of the latest fixed tick. Frames are drawn between them.
#[derive(Component, Default)]
struct LastTick {
    before: Pose,
    after: Pose,
}

impl LastTick {
    fn point(&self, now: Pose, overstep: f32, of_tile: impl Fn(TilePos) -> Vec2) -> Vec2 {
        // Anything else is a jump, or a move made outside the fixed tick, and shows at once.
        let walked = now == self.after
            && now != self.before
            && [self.before.from, self.before.to].contains(&now.from);
        if walked {
            self.before.point(&of_tile).lerp(now.point(&of_tile), overstep)
        } else {
            now.point(&of_tile)
        }
    }
}

fn before_tick(mut units: Query<(&OnTile, Option<&Step>, &mut LastTick)>) {
    for (on, step, mut tick) in &mut units {
        tick.before = Pose::new(on, step);
    }
}

fn after_tick(mut units: Query<(&OnTile, Option<&Step>, &mut LastTick)>) {
    for (on, step, mut tick) in &mut units {
        tick.after = Pose::new(on, step);
    }
}

fn glide(
    time: Res<Time<Fixed>>,
    boards: Query<(Entity, &Units, Option<&DepthSort>)>,
    units: Query<
        (
            &OnTile,
            Option<&Step>,
            &LastTick,
            Option<&TileOffset>,
            Option<&Footprint>,
            Option<&ChildOf>,
        ),
        Without<NoGlide>,
    >,
    geometry: BoardGeometry,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (board, its_units, depth) in &boards {
        let Some(layout) = geometry.layout(board) else {
            continue;
        };
        // `GlobalTransform` is a frame old here, which would leave units behind a moving map.
        let map = transforms.p0().compute_global_transform(board).unwrap_or_default();
        for unit in its_units.iter() {
            let Ok((on, step, tick, offset, footprint, parent)) = units.get(unit) else {
                continue;
            };
            let (pose, overstep) = (Pose::new(on, step), time.overstep_fraction());
            let to_middle =
                footprint.map_or(Vec2::ZERO, |footprint| layout.span(footprint.far_corner()) / 2.0);
            let point = tick.point(pose, overstep, |tile| layout.center(tile)) + to_middle;
            let z = depth.map(|depth| {
                depth.z_at(tick.point(pose, overstep, |tile| layout.foot(tile)) + to_middle)
            });
            let mut point = map.transform_point(point.extend(0.0));
            if let Some(parent) = parent {
                let parent = transforms.p0().compute_global_transform(parent.0).unwrap_or_default();
                point = plane_inverse(&parent)
                    .map_or(Vec3::NAN, |inverse| inverse.transform_point3(point));
            }
            let point = point.xy() + offset.map_or(Vec2::ZERO, |offset| offset.0);
            if let Ok(mut transform) = transforms.p1().get_mut(unit)
                && point.is_finite()
            {
                let translation = point.extend(z.unwrap_or(transform.translation.z));
                transform
                    .reborrow()
                    .map_unchanged(|transform| &mut transform.translation)
                    .set_if_neq(translation);
            }
        }
    }
}
