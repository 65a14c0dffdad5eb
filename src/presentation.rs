//! Presentation: interpolates each unit's `Transform` between its tiles.

use bevy::{
    ecs::{
        entity::EntityHashMap, entity_disabling::Disabled, query::QueryData, system::NonSendMarker,
    },
    math::Affine3A,
    prelude::*,
    transform::helper::TransformHelper,
};
use bevy_ecs_tilemap::prelude::*;

#[cfg(doc)]
use crate::prelude::*;
use crate::{
    board::{Board, BoardGeometry, Lattice, plane_inverse},
    model::Footprint,
    schedule::MovementSystems,
    stepping::Step,
    unit::{OnTile, UnitOf},
};

/// Places units on their tiles and interpolates them from one to the next, smoothly at any frame rate.
///
/// It sets the x and y of a unit's `Transform`, whatever the parents of the unit and of the map, and
/// leaves its rotation and scale alone, and its z unless the board has a [`DepthSort`]. To stand a unit
/// off centre, give it a [`TileOffset`]. A unit that is disabled, or on a disabled board, is left as it is.
#[derive(Default)]
#[doc(alias = "interpolation")]
pub struct GlidePlugin;

impl Plugin for GlidePlugin {
    fn build(&self, app: &mut App) {
        app.register_required_components::<OnTile, LastTick>()
            .add_systems(FixedLast, after_tick)
            .add_systems(
                PostUpdate,
                interpolate.in_set(MovementSystems::Glide).before(TransformSystems::Propagate),
            );
    }
}

/// On a unit: how far from its tile's centre it is drawn, in the same space as its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct TileOffset(pub Vec2);

/// On a unit: the plugin leaves its `Transform` to the game.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
pub struct NoGlide;

/// On a board: sets the z of its units, so that those nearer the viewer are drawn in front.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[cfg_attr(feature = "serialize", derive(serde::Serialize, serde::Deserialize))]
#[reflect(Component, Default)]
#[type_path = "bevy_tactical_movement"]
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
    #[inline]
    fn new(on: &OnTile, step: Option<&Step>) -> Self {
        // Through a portal or round the world, a unit waits out the step and then appears.
        let step = step.filter(|step| step.slides);
        Self {
            from: on.0,
            to: step.map_or(on.0, |step| step.to().tile),
            fraction: step.map_or(0.0, Step::fraction),
        }
    }

    #[inline(always)]
    fn point(self, lattice: &Lattice) -> Vec3A {
        let from = lattice.point(self.from);
        if self.from == self.to {
            return from;
        }
        from + (lattice.point(self.to) - from) * self.fraction
    }
}

/// A unit's poses at the two ends of the latest fixed tick. Frames are drawn between them.
#[derive(Component, Default)]
struct LastTick {
    before: Pose,
    after: Pose,
}

impl LastTick {
    #[inline(always)]
    fn point(&self, now: Pose, overstep: f32, lattice: &Lattice) -> Vec3A {
        let before = self.before;
        // Anything else is a jump, or a move made outside the fixed tick, and shows at once.
        let walked = now == self.after && [before.from, before.to].contains(&now.from);
        if !walked {
            now.point(lattice)
        } else if (before.from, before.to) == (now.from, now.to) {
            let fraction = before.fraction + (now.fraction - before.fraction) * overstep;
            Pose { fraction, ..now }.point(lattice)
        } else {
            before.point(lattice).lerp(now.point(lattice), overstep)
        }
    }
}

/// This and [`interpolate`] run on the main thread, whose cache the walk has just left the units in.
fn after_tick(
    _: NonSendMarker,
    mut units: Query<(&OnTile, Option<&Step>, &mut LastTick), Allow<Disabled>>,
) {
    for (on, step, mut tick) in &mut units {
        let (now, last) = (Pose::new(on, step), tick.after);
        // A unit that has been put somewhere since the last tick set off from there.
        let was_put = ![last.from, last.to].contains(&now.from);
        *tick = LastTick { before: if was_put { Pose::new(on, None) } else { last }, after: now };
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Placed {
    transform: &'static mut Transform,
    board: &'static UnitOf,
    on: &'static OnTile,
    step: Option<&'static Step>,
    tick: &'static LastTick,
    offset: Option<&'static TileOffset>,
    footprint: Option<&'static Footprint>,
    parent: Option<&'static ChildOf>,
}

/// How many units deep one can ride on another, as its child or on a board that is, with no lag.
const MAX_NESTING: usize = 4;

/// Each board's lattice, with how it lies in the world.
type Maps<'a> = EntityHashMap<(Affine3A, Lattice<'a>, Option<&'a DepthSort>)>;

fn interpolate(
    (time, _): (Res<Time<Fixed>>, NonSendMarker),
    boards: Query<(Entity, Option<&DepthSort>), With<Board>>,
    parents: Query<&ChildOf, (With<OnTile>, Without<NoGlide>)>,
    geometry: BoardGeometry,
    propagated: Query<&GlobalTransform, Allow<Disabled>>,
    mut transforms: ParamSet<(TransformHelper, Query<Placed, Without<NoGlide>>)>,
) {
    let frames = boards.iter().map(|(board, _)| board).chain(parents.iter().map(ChildOf::parent));
    let mut frames: EntityHashMap<_> = frames.map(|frame| (frame, None)).collect();
    // Placing a unit moves whatever rides on it, so this goes on until no board or parent moves.
    for _ in 0..=MAX_NESTING {
        let (helper, mut has_moved) = (transforms.p0(), false);
        for (&entity, frame) in frames.iter_mut() {
            // `GlobalTransform` is a frame old here, which would leave units behind a moving map. It
            // stands only below a parent that is disabled or has no `Transform`.
            let fresh = helper.compute_global_transform(entity).ok();
            let global = fresh.or_else(|| propagated.get(entity).ok().copied()).unwrap_or_default();
            has_moved |= frame.replace(global) != Some(global);
        }
        if !has_moved {
            return;
        }
        let maps = boards.iter().filter_map(|(board, depth)| {
            let lattice = geometry.layout(board)?.lattice();
            Some((board, (frames[&board]?.affine() * lattice.to_map, lattice, depth)))
        });
        let inverse = |(&entity, frame): (&Entity, &Option<_>)| {
            (entity, frame.as_ref().and_then(plane_inverse))
        };
        let from_world = frames.iter().map(inverse).collect();
        place(transforms.p1(), &maps.collect(), &from_world, time.overstep_fraction());
    }
}

fn place(
    mut units: Query<Placed, Without<NoGlide>>,
    maps: &Maps,
    from_world: &EntityHashMap<Option<Affine3A>>,
    overstep: f32,
) {
    // Units of one board nearly always come one after another.
    let mut map = (Entity::PLACEHOLDER, None);
    for unit in &mut units {
        if map.0 != unit.board.0 {
            map = (unit.board.0, maps.get(&unit.board.0));
        }
        let Some((to_world, lattice, depth)) = map.1 else {
            continue;
        };
        let to_middle = unit.footprint.map_or(Vec2::ZERO, |it| it.far_corner().as_vec2() / 2.0);
        let pose = Pose::new(unit.on, unit.step);
        let point = unit.tick.point(pose, overstep, lattice) + Vec3A::from(to_middle.extend(0.0));
        let z =
            depth.map(|depth| depth.z_at(lattice.to_map.transform_point3a(point.with_z(0.0)).xy()));
        let mut point = to_world.transform_point3a(point);
        if let Some(inverse) = unit.parent.and_then(|parent| from_world.get(&parent.0)) {
            point = inverse.map_or(Vec3A::NAN, |inverse| inverse.transform_point3a(point));
        }
        let point = point.xy() + unit.offset.map_or(Vec2::ZERO, |offset| offset.0);
        if point.is_finite() {
            let translation = point.extend(z.unwrap_or(unit.transform.translation.z));
            unit.transform.map_unchanged(|it| &mut it.translation).set_if_neq(translation);
        }
    }
}
