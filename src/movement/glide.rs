//! Puts each unit's `Transform` where the unit is.

use bevy::{prelude::*, transform::helper::TransformHelper};
use bevy_ecs_tilemap::prelude::*;

use super::Step;
use crate::{
    MovementSystems,
    board::{BoardGeometry, Layout, plane_inverse},
    unit::{OnTile, Units},
};

/// Places units on their tiles and glides them from one to the next, smoothly at any frame rate.
///
/// It sets the x and y of a unit's `Transform`, whatever the parents of the unit and of the map, and
/// leaves its z, rotation and scale alone. To stand a unit off centre, give it a [`TileOffset`].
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

#[derive(Clone, Copy, Default, PartialEq)]
struct Pose {
    from: TilePos,
    to: TilePos,
    fraction: f32,
}

impl Pose {
    fn new(on: &OnTile, step: Option<&Step>) -> Self {
        Self {
            from: on.0,
            to: step.map_or(on.0, |step| step.to().tile),
            fraction: step.map_or(0.0, Step::fraction),
        }
    }

    fn point(self, layout: &Layout) -> Vec2 {
        let from = layout.center(self.from);
        if self.from == self.to { from } else { from.lerp(layout.center(self.to), self.fraction) }
    }
}

/// A unit's poses at the two ends of the latest fixed tick. Frames are drawn between them.
#[derive(Component, Default)]
struct LastTick {
    before: Pose,
    after: Pose,
}

impl LastTick {
    fn point(&self, now: Pose, overstep: f32, layout: &Layout) -> Vec2 {
        // Anything else is a jump, or a move made outside the fixed tick, and shows at once.
        let walked = now == self.after
            && now != self.before
            && [self.before.from, self.before.to].contains(&now.from);
        if walked {
            self.before.point(layout).lerp(now.point(layout), overstep)
        } else {
            now.point(layout)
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
    boards: Query<(Entity, &Units)>,
    units: Query<
        (&OnTile, Option<&Step>, &LastTick, Option<&TileOffset>, Option<&ChildOf>),
        Without<NoGlide>,
    >,
    geometry: BoardGeometry,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
) {
    for (board, its_units) in &boards {
        let Some(layout) = geometry.layout(board) else {
            continue;
        };
        // `GlobalTransform` is a frame old here, which would leave units behind a moving map.
        let map = transforms.p0().compute_global_transform(board).unwrap_or_default();
        for unit in its_units.iter() {
            let Ok((on, step, tick, offset, parent)) = units.get(unit) else {
                continue;
            };
            let point = tick.point(Pose::new(on, step), time.overstep_fraction(), &layout);
            let mut point = map.transform_point(point.extend(0.0));
            if let Some(parent) = parent {
                let parent = transforms.p0().compute_global_transform(parent.0).unwrap_or_default();
                point = plane_inverse(&parent)
                    .map_or(Vec3::NAN, |inverse| inverse.transform_point3(point));
            }
            let point = point.xy() + offset.map_or(Vec2::ZERO, |offset| offset.0);
            if let Ok(mut transform) = transforms.p1().get_mut(unit)
                && point.is_finite()
                && transform.translation.xy() != point
            {
                transform.translation = point.extend(transform.translation.z);
            }
        }
    }
}
