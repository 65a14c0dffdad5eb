//! Converts between live values and stored ones. A live type that changes stops this compiling, and
//! does not change the format.

use std::{borrow::Cow, collections::BTreeMap, time::Duration};

use bevy::{ecs::entity::EntityMapper, platform::collections::HashMap, prelude::*};
use bevy_ecs_tilemap::prelude::*;

use super::data::{self, Float, Id};
use crate::{board::*, model::Cost, movement::*, pathfinder::*, unit::*};

pub trait Convert<To> {
    /// `ids` maps each entity from the game to the save, or back.
    fn convert(&self, ids: &mut dyn EntityMapper) -> To;
}

impl Id {
    /// Reflected values hold an id as an `Entity` with the same bits.
    pub fn key(self) -> Entity {
        Entity::try_from_bits(self.0).unwrap_or(Entity::PLACEHOLDER)
    }
}

/// Implements [`Convert`] for each pair of types.
macro_rules! conversions {
    ($($from:ty => $to:ty: |$it:ident, $ids:pat_param| $body:expr;)*) => {$(
        impl Convert<$to> for $from {
            fn convert(&self, $ids: &mut dyn bevy::ecs::entity::EntityMapper) -> $to {
                let $it = self;
                $body
            }
        }
    )*};
}

/// Converts both ways between a live type and the stored one of the same name and shape.
macro_rules! same_shape {
    ($($keyword:tt $name:ident $shape:tt)*) => {$(
        same_shape!(@$keyword $name, data::$name, $shape);
        same_shape!(@$keyword data::$name, $name, $shape);
    )*};
    (@struct $from:ty, $to:ty, { $($field:tt),* }) => {
        conversions!($from => $to: |it, ids| {
            type To = $to;
            To { $($field: it.$field.convert(ids)),* }
        };);
    };
    (@enum $from:ty, $to:ty, { $($variant:ident $(($field:ident))?),* }) => {
        conversions!($from => $to: |it, _ids| {
            type To = $to;
            match it { $(Self::$variant $(($field))? => To::$variant $(($field.convert(_ids)))?),* }
        };);
    };
}

macro_rules! unchanged {
    ($($name:ty),*) => { conversions!($($name => $name: |it, _| it.clone();)*); };
}

macro_rules! vectors {
    ($($name:ty: $array:ty),*) => { conversions!($(
        $name => $array: |it, ids| it.to_array().convert(ids);
        $array => $name: |it, ids| <$name>::from_array(it.convert(ids));
    )*); };
}

pub(super) use {conversions, same_shape};

unchanged!(bool, u8, i8, u16, u32, i32, u64, String, Duration);
vectors!(Vec2: [Float; 2], Vec3: [Float; 3], Quat: [Float; 4], IVec2: [i32; 2], UVec2: [u32; 2]);

same_shape! {
    struct Cost { 0 }
    struct Side { 0 }
    struct Sides { 0 }
    struct TilePos { x, y }
    struct Place { board, tile }
    struct Goal { board, tile }
    struct Terrain { cost, kind }
    struct MovementPoints { full, left, turn_ended, spending }
    struct MoveEnded { entity, goal, outcome }
    enum Spending { Strict, Overdraw, OneStep }
    enum Crossing { Wall, Ledge, OpenDoor, ClosedDoor(a), LockedDoor, Portal(a), OneWayPortal(a) }
    enum Blend { Top, Worse, Better, Sum }
    enum DiagonalCost { One, Sqrt2, OneAndAHalf }
    enum CornerCutting { Never, OneSide, Always }
    enum Wrap { X, Y, Both }
    enum FootprintCost { Mean, Worst }
    enum ZoneRule { StopOnEntry, SlidingEndsTurn, NoSliding }
    enum Adjacency { Around, Edges }
    enum TilemapType { Square, Hexagon(a), Isometric(a) }
    enum HexCoordSystem { RowEven, RowOdd, ColumnEven, ColumnOdd, Row, Column }
    enum IsoCoordSystem { Diamond, Staggered }
    enum TilemapAnchor {
        None, Center, BottomLeft, BottomCenter, BottomRight, CenterLeft, CenterRight, TopLeft,
        TopCenter, TopRight, Custom(a)
    }
    enum MoveOutcome {
        Arrived, StoppedShort, Cancelled, Replaced, Displaced, Despawned, Blocked(a), NoRoute(a),
        Ambushed(a), Undone, SwapFailed, InvalidSpeed
    }
    enum Blocker { Unit(a), Terrain(a) }
    enum RouteError {
        NotAUnit, NoBoard, Board(a), StartOffMap(a), GoalOffMap(a), GoalImpassable, Blocked(a),
        CutOff, LimitReached, OverBudget, NotANeighbor(a), StepForbidden(a), BadFootprint,
        TooManyPoints, UnknownClass(a)
    }
    enum BoardError { NotABoard, Loading, NoSize, Empty, TooLarge(a), CannotWrap, TooManyLinked }
}

conversions! {
    Entity => Id: |it, ids| Id(ids.get_mapped(*it).to_bits());
    Id => Entity: |it, ids| ids.get_mapped(it.key());
    f32 => Float: |it, _| Float(*it);
    Float => f32: |it, _| it.0;
    Name => String: |it, _| it.as_str().into();
    String => Name: |it, _| Name::new(it.clone());
    InternedName => String: |it, _| it.as_str().into();
    String => InternedName: |it, _| InternedName::new(it);
    Cow<'static, str> => String: |it, _| it.to_string();
    String => Cow<'static, str>: |it, _| it.clone().into();
    Layers => Vec<Id>: |it, ids| it.collection().convert(ids);
    Vec<Id> => Layers: |it, ids| Layers::from_collection_risky(it.convert(ids));
    HashMap<u32, Terrain> => BTreeMap<u32, data::Terrain>:
        |it, ids| it.iter().map(|(&index, terrain)| (index, terrain.convert(ids))).collect();
    BTreeMap<u32, data::Terrain> => HashMap<u32, Terrain>:
        |it, ids| it.iter().map(|(&index, terrain)| (index, terrain.convert(ids))).collect();

    Facing => data::Direction: |it, ids| it.0.convert(ids);
    data::Direction => Facing: |it, ids| Facing(it.convert(ids));
    Dir2 => data::Direction: |it, ids| data::Direction(it.as_vec2().convert(ids));
    // To normalize it again could change its last bit.
    data::Direction => Dir2: |it, ids| match Convert::<Vec2>::convert(&it.0, ids) {
        vector if vector.is_normalized() => Dir2::new_unchecked(vector),
        vector => Dir2::new(vector).unwrap_or(Facing::default().0),
    };

    Color => data::Color: |it, ids| match it {
        Color::Srgba(color) => data::Color::Srgba(color.to_f32_array().convert(ids)),
        color => data::Color::LinearRgba(color.to_linear().to_f32_array().convert(ids)),
    };
    data::Color => Color: |it, ids| match it {
        Self::Srgba(color) => Srgba::from_f32_array(color.convert(ids)).into(),
        Self::LinearRgba(color) => LinearRgba::from_f32_array(color.convert(ids)).into(),
    };

    MovementClass => data::MovementClass: |it, ids| data::MovementClass {
        costs: it.0.costs.iter().map(|(kind, cost)| (kind.to_string(), cost.map(|it| it.0))).collect(),
        bans_unlisted: it.0.bans_unlisted,
        ignores_roads: !it.uses_roads(),
        unknown_name: it.unknown_name().convert(ids),
    };
    data::MovementClass => MovementClass: |it, _| {
        let costs = it.costs.iter().map(|(kind, cost)| (InternedName::new(kind), cost.map(Cost)));
        let class = match &it.unknown_name {
            Some(name) => MovementClass::unknown(name),
            None if it.bans_unlisted => MovementClass::nowhere().listing(costs),
            None => MovementClass::default().listing(costs),
        };
        if it.ignores_roads { class.ignoring_roads() } else { class }
    };
}

impl<A: Convert<B>, B> Convert<Option<B>> for Option<A> {
    fn convert(&self, ids: &mut dyn EntityMapper) -> Option<B> {
        self.as_ref().map(|it| it.convert(ids))
    }
}

impl<A: Convert<B>, B> Convert<Vec<B>> for Vec<A> {
    fn convert(&self, ids: &mut dyn EntityMapper) -> Vec<B> {
        self.iter().map(|it| it.convert(ids)).collect()
    }
}

impl<A: Convert<B>, B, const N: usize> Convert<[B; N]> for [A; N] {
    fn convert(&self, ids: &mut dyn EntityMapper) -> [B; N] {
        self.each_ref().map(|it| it.convert(ids))
    }
}

impl<A: Convert<C>, B: Convert<D>, C, D> Convert<(C, D)> for (A, B) {
    fn convert(&self, ids: &mut dyn EntityMapper) -> (C, D) {
        (self.0.convert(ids), self.1.convert(ids))
    }
}
