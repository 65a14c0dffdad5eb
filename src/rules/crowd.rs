//! Other units: who blocks, who can be passed, and who casts a zone.

use bevy::{
    ecs::{entity_disabling::Disabled, query::QueryData},
    prelude::*,
};
use smallvec::SmallVec;

use super::{Floor, Obstacle};
use crate::{
    board::{Alliances, Hold, Holder, Side},
    movement::{AwaitingTurn, Order, Paused, Step},
    search::Cell,
    unit::*,
};

/// What a unit is to the others.
#[derive(QueryData)]
pub struct Presence {
    pub entity: Entity,
    pub side: Option<&'static Side>,
    pub layer: Option<&'static UnitLayer>,
    hidden: Option<&'static Hidden>,
    ambush: Option<&'static Ambush>,
    zone: Option<&'static ZoneOfControl>,
    is_reserved: Has<Reserved>,
    step: Option<&'static Step>,
    has_order: Has<Order>,
    pub awaits_turn: Has<AwaitingTurn>,
    paused: Has<Paused>,
    pub disabled: Has<Disabled>,
    fallback: Option<&'static Fallback>,
    makes_way: Has<MakesWay>,
    provisional: Has<Provisional>,
}

impl PresenceItem<'_, '_> {
    pub fn is_seen_by(&self, viewer: Option<Side>, alliances: &Alliances) -> bool {
        let sees = |hidden: &Hidden, viewer| {
            hidden.seen_by.contains(viewer)
                || self.side.is_some_and(|&side| alliances.are_allied(side, viewer))
        };
        self.hidden.is_none_or(|hidden| viewer.is_some_and(|viewer| sees(hidden, viewer)))
    }

    pub fn is_in_mid_step(&self) -> bool {
        self.is_reserved && !self.step.is_some_and(Step::is_over)
    }

    /// Whether it is on its way to somewhere else, however long that takes.
    pub fn will_move_on(&self) -> bool {
        (self.has_order || self.is_in_mid_step())
            && self.fallback.and_then(Fallback::home).is_none()
    }

    fn steps_aside(&self) -> bool {
        let is_busy = self.has_order || self.is_in_mid_step() || self.provisional;
        self.makes_way && !(is_busy || self.paused || self.disabled)
    }

    pub fn is_enemy_of(&self, other: Option<Side>, alliances: &Alliances) -> bool {
        alliances.are_enemies(self.side.copied(), other)
    }
}

/// How a search treats other units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Others {
    /// Those that the mover can see count, except walkers that will have moved on.
    #[default]
    Seen,
    /// The same, and every unit that makes way is taken to have room to.
    Yielding,
    /// Those that it can see count as they stand now.
    Present,
    /// The same, but a tile that is being left can be entered.
    Following,
    /// So can it here, where hidden ones count too.
    All,
    Ignored,
    /// What they forbid is allowed, but as dear as can be. This finds the units that no route avoids.
    LastResort,
}

/// When a search takes place, for friends whose orders await the next turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[type_path = "bevy_tactical_movement"]
pub enum Turn {
    #[default]
    This,
    /// They have gone on.
    Next,
}

/// The other units, as the mover finds them.
#[derive(Clone, Copy)]
pub struct Crowd<'a> {
    pub units: Query<'a, 'a, Presence>,
    pub alliances: &'a Alliances,
    pub mover: Option<Entity>,
    pub side: Option<Side>,
    pub layer: UnitLayer,
    pub passes_allies: bool,
    /// A second side that must see a unit for it to count.
    pub viewer: Option<Side>,
    pub others: Others,
    pub turn: Turn,
    pub ignored: &'a [Entity],
}

/// Whether a walker can use a tile.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Free,
    /// It can cross, but not stop.
    Ally(Entity),
    Blocked(Entity),
}

impl Access {
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Free, _) | (Self::Ally(_), Self::Blocked(_)) => other,
            _ => self,
        }
    }
}

type Zones = SmallVec<[(Entity, ZoneRule); 4]>;

impl Crowd<'_> {
    /// The units that hold a cell, of those that the mover could meet.
    pub(super) fn holders(
        &self,
        floor: &Floor,
        cell: Cell,
    ) -> impl Iterator<Item = (PresenceItem<'_, '_>, Holder)> {
        self.look_up(floor.grid.holders(cell).iter().copied())
    }

    fn look_up(
        &self,
        holders: impl Iterator<Item = Holder>,
    ) -> impl Iterator<Item = (PresenceItem<'_, '_>, Holder)> {
        let others = holders.filter(|holder| {
            self.others != Others::Ignored
                && Some(holder.unit) != self.mover
                && !self.ignored.contains(&holder.unit)
        });
        let others = others.filter_map(|holder| Some((self.units.get(holder.unit).ok()?, holder)));
        others.filter(|(unit, _)| unit.layer.copied().unwrap_or_default() == self.layer)
    }

    fn sees(&self, unit: &PresenceItem) -> bool {
        let seen_by = |side| unit.is_seen_by(side, self.alliances);
        self.others == Others::All
            || seen_by(self.side.or(self.viewer)) && seen_by(self.viewer.or(self.side))
    }

    /// The other units on a cell that the mover knows of.
    pub fn met(&self, floor: &Floor, cell: Cell) -> impl Iterator<Item = (Entity, Hold)> {
        let seen = self.holders(floor, cell).filter(|(unit, _)| self.sees(unit));
        seen.map(|(unit, holder)| (unit.entity, holder.hold))
    }

    /// Whether another unit is in the mover's layer, known to it, and no enemy.
    pub fn shares_road_with(&self, other: Entity) -> bool {
        Some(other) != self.mover
            && self.units.get(other).is_ok_and(|unit| {
                unit.layer.copied().unwrap_or_default() == self.layer
                    && self.sees(&unit)
                    && !unit.is_enemy_of(self.side, self.alliances)
            })
    }

    /// Whether another unit is idle, and would make way for the mover.
    pub fn can_ask_aside(&self, other: Entity) -> bool {
        self.shares_road_with(other) && self.units.get(other).is_ok_and(|unit| unit.steps_aside())
    }

    pub fn allows_stop(&self, floor: &Floor, cell: Cell) -> bool {
        self.access(floor, cell, |_| false) == Access::Free
    }

    /// `has_room` says whether a unit that makes way could get off the cell.
    #[cold]
    pub fn access(&self, floor: &Floor, cell: Cell, has_room: impl Fn(Entity) -> bool) -> Access {
        let seen = self.holders(floor, cell).filter(|(unit, _)| self.sees(unit));
        seen.fold(Access::Free, |access, (unit, holder)| {
            access.and(self.access_past(&unit, holder, &has_room))
        })
    }

    fn access_past(
        &self,
        unit: &PresenceItem,
        Holder { hold, is_traffic, .. }: Holder,
        has_room: impl Fn(Entity) -> bool,
    ) -> Access {
        let is_friend = !unit.is_enemy_of(self.side, self.alliances);
        let is_ally = is_friend && unit.side.and(self.side).is_some();
        let is_passed = self.passes_allies && is_ally && !unit.is_in_mid_step();
        let has_gone = is_friend && unit.awaits_turn && self.turn == Turn::Next;
        let has_made_way = is_friend && hold == Hold::Fallback;
        match self.others {
            Others::Seen | Others::Yielding if is_friend && is_traffic => Access::Free,
            Others::Seen | Others::LastResort if has_gone => Access::Free,
            Others::Seen | Others::Yielding if has_made_way => Access::Ally(unit.entity),
            Others::Yielding if is_friend && unit.steps_aside() => Access::Ally(unit.entity),
            Others::Seen if is_friend && unit.steps_aside() && has_room(unit.entity) => {
                Access::Ally(unit.entity)
            }
            Others::Following | Others::All if has_made_way => Access::Free,
            Others::Following | Others::All if hold == Hold::Leaves => Access::Free,
            Others::Present | Others::Following if is_traffic => Access::Blocked(unit.entity),
            _ if is_passed => Access::Ally(unit.entity),
            _ => Access::Blocked(unit.entity),
        }
    }

    /// Visits each enemy that stands next to a cell, with whether it touches only a corner.
    #[inline]
    fn enemies_around(
        &self,
        floor: &Floor,
        cell: Cell,
        mut visit: impl FnMut(PresenceItem, Adjacency),
    ) {
        for link in floor.topology.around(cell) {
            let hop = link.hop(cell);
            let next = floor.topology.wrap(hop.to);
            if floor.profile.squares[next.index()].is_held() {
                let needed = if hop.sides.is_some() { Adjacency::Around } else { Adjacency::Edges };
                let enemies = floor.grid.holders(next).iter().copied().filter(|holder| {
                    holder.stands() && self.alliances.are_enemies(holder.side, self.side)
                });
                self.look_up(enemies).for_each(|(unit, _)| visit(unit, needed));
            }
        }
    }

    #[inline]
    fn zones(&self, floor: &Floor, cells: impl Iterator<Item = Cell>) -> Zones {
        let mut zones = Zones::new();
        for cell in cells {
            self.enemies_around(floor, cell, |unit, needed| {
                let zone = unit.zone.filter(|zone| zone.shape.includes(needed) && self.sees(&unit));
                zones.extend(zone.map(|zone| (unit.entity, zone.rule)));
            });
        }
        zones
    }

    /// Whether zones of control make a step end the turn, unless they forbid it.
    #[inline]
    pub fn ends_turn<Cells: Iterator<Item = Cell>>(
        &self,
        [from, to]: [(&Floor, Cells); 2],
    ) -> Result<bool, Obstacle> {
        let entered = self.zones(to.0, to.1);
        if entered.iter().all(|&(_, rule)| rule == ZoneRule::StopOnEntry) {
            return Ok(!entered.is_empty());
        }
        let left = self.zones(from.0, from.1);
        entered.iter().try_fold(false, |ends, zone| match zone.1 {
            ZoneRule::StopOnEntry => Ok(true),
            ZoneRule::SlidingEndsTurn => Ok(ends || left.contains(zone)),
            ZoneRule::NoSliding if left.iter().any(|other| other.1 == zone.1) => {
                Err(Obstacle::Unit(zone.0))
            }
            ZoneRule::NoSliding => Ok(ends),
        })
    }

    /// The unseen units on a cell.
    pub fn lurking_on(&self, floor: &Floor, cell: Cell) -> impl Iterator<Item = Entity> {
        self.holders(floor, cell).filter(|(unit, _)| !self.sees(unit)).map(|(unit, _)| unit.entity)
    }

    /// The unseen enemies that ambush whoever enters a cell.
    pub fn lurking_beside(&self, floor: &Floor, cell: Cell) -> Vec<Entity> {
        let mut found = Vec::new();
        self.enemies_around(floor, cell, |unit, needed| {
            let springs =
                unit.ambush.is_some_and(|ambush| ambush.0.includes(needed)) && !self.sees(&unit);
            found.extend(springs.then_some(unit.entity));
        });
        found
    }
}

impl Adjacency {
    fn includes(self, other: Self) -> bool {
        self == Self::Around || other == Self::Edges
    }
}
