//! Finds the steps that let one unit go on.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    Horizon, Oncoming, Road,
    traveller::{Latitude, Traveller},
};
use crate::{
    board::Place,
    movement::{Order, decide::Guide},
    pathfinder::{Knowledge, Route, Search},
    search::{Cell, Cost, Searcher, Way},
};

/// A unit should take its next step now.
pub struct Move {
    pub unit: Entity,
    /// How many steps of its route to replace first, and with what.
    pub detour: Option<(usize, Route)>,
}

pub(super) struct Chain<'a, 'w, 's> {
    guide: &'a Guide<'w, 's>,
    searcher: &'a mut Searcher,
    oncoming: &'a Oncoming,
    horizon: Horizon,
    /// How many units it may ask. In a jam that is more than the horizon says.
    pub(super) longest: usize,
    /// The order that the chain is for.
    root: &'a Order,
    /// The units that have been asked, none of which is asked twice.
    pub(super) asked: Vec<Entity>,
    /// The tiles that are spoken for.
    pub(super) taken: Vec<Place>,
    /// Those at the far end come first, since each frees a tile for the next.
    moves: Vec<Move>,
    stirred: Duration,
    /// A unit that was asked aside had a way, and too few points for it.
    lacks_points: bool,
}

impl<'a, 'w, 's> Chain<'a, 'w, 's> {
    /// The moves, if there are any, and when anyone that was in the way last got on.
    pub fn find(
        guide: &'a Guide<'w, 's>,
        road: &'a mut Road,
        (unit, root): (Entity, &'a Order),
    ) -> (Vec<Move>, Duration) {
        let spare_links = if root.patience.is_in_a_jam(guide.now()) { road.spare_links } else { 0 };
        let mut chain = Self {
            guide,
            searcher: &mut road.searcher,
            oncoming: &road.oncoming,
            horizon: road.horizon,
            longest: road.horizon.chain + spare_links,
            root,
            asked: vec![unit],
            taken: Vec::new(),
            moves: Vec::new(),
            stirred: Duration::ZERO,
            lacks_points: false,
        };
        if let Some(mut first) = chain.traveller(unit) {
            if chain.horizon.signalled() > 0 && first.faces_a_throng() {
                chain.horizon = chain.horizon.in_a_throng();
            }
            chain.lead(&mut first);
        }
        let extra = chain.asked.len().saturating_sub(chain.horizon.chain);
        road.spare_links = road.spare_links.saturating_sub(extra);
        (chain.moves, chain.stirred)
    }

    /// A unit that could set off now, as a walker or to make way.
    fn traveller(&self, unit: Entity) -> Option<Traveller<'a>> {
        let guide = self.guide;
        let (order, steps, mut search) = match guide.walkers.get(unit) {
            _ if guide.is_on_a_leg(unit) || guide.frozen.contains(unit) => return None,
            Ok(walker) => {
                let steps = walker.route?.steps();
                let is_ready = walker.motion.is_traffic() && walker.order.outcome.is_none();
                (is_ready && !steps.is_empty()).then_some(())?;
                (Some(walker.order), steps, walker.order.search(unit))
            }
            Err(_) => (None, &[][..], Search::unit(unit).unpaid()),
        };
        let outlook = guide.charter.survey.outlook(search).ok()?;
        search.knowledge = Knowledge::Everything;
        let has_fog = outlook.floors.iter().any(|floor| floor.fog.is_some());
        let truth =
            has_fog.then(|| guide.charter.survey.outlook(search).ok().map(Box::new)).flatten();
        Some(Traveller { unit, order, steps, speed: guide.charter.speed(unit), outlook, truth })
    }

    /// A unit in the way, if it is the kind that moves when asked.
    pub(super) fn movable(&mut self, unit: Entity, asker: &Traveller) -> Option<Traveller<'a>> {
        let walker = self.guide.walkers.get(unit).ok().filter(|walker| walker.motion.is_traffic());
        let step = self.guide.charter.step(unit);
        // One that has yet to swap can be waiting for a partner that never comes.
        if let Some(walker) =
            walker.as_ref().filter(|it| step.is_some() || !it.order.routing.is_swap())
        {
            self.stirred = self.stirred.max(walker.order.patience.stirred(self.guide.now(), step));
        }
        let crowd = &asker.outlook.crowd;
        let yields = walker.map_or(crowd.can_ask_aside(unit), |walker| walker.order.steers());
        (yields && crowd.shares_road_with(unit)).then(|| self.traveller(unit))?
    }

    /// A unit's ways, with how many steps of its route they replace.
    fn ways(&mut self, unit: &mut Traveller, latitude: Latitude) -> (usize, Vec<Way>) {
        let narrowest = Horizon::NARROWEST_WINDOW;
        // It has little choice, and a wide wave through a packed crowd is the dearest of all.
        let is_packed = self.horizon.window > narrowest && !unit.has_a_free_exit();
        let narrow = is_packed.then(|| unit.window(narrowest)).filter(|&window| window > 0);
        let window = narrow.unwrap_or_else(|| {
            unit.window(match latitude {
                Latitude::Onward => unit.past_the_throng(self.horizon),
                Latitude::Any if self.asked.len() > self.horizon.chain => narrowest,
                Latitude::Any => self.horizon.window,
            })
        });
        let search =
            |searcher: &mut _| unit.ways(window, latitude, (searcher, self.oncoming, self.horizon));
        (window, self.guide.charter.survey.count(self.searcher, search))
    }

    pub(super) fn outranks(&self, other: &Traveller) -> bool {
        other.order.is_none_or(|other| !self.root.steers() || self.root.sequence < other.sequence)
    }

    fn lead(&mut self, first: &mut Traveller<'a>) {
        let Some(next) = first.next().and_then(|next| first.outlook.cell(next)) else {
            return;
        };
        if !self.root.steers() {
            self.go_on(first, next);
            return;
        }
        let opposite = first.outlook.in_the_way(next).first().copied();
        let opposite = opposite.and_then(|unit| self.movable(unit, first));
        let is_in_a_passage = opposite.as_ref().is_some_and(|other| {
            let holds_the_goal = other.order.is_none() && other.place() == first.goal();
            !holds_the_goal && first.would_trap(other) && first.backs_off_for(other)
        });
        let goes_on =
            if is_in_a_passage { self.go_on(first, next) } else { self.shift(first, None) };
        if goes_on {
            return;
        }
        let must_yield = |other: &Traveller| {
            is_in_a_passage || self.lacks_points && other.next() == Some(first.place())
        };
        if let Some(other) = opposite.filter(must_yield) {
            self.back_off(first, other);
        }
    }

    /// Takes a unit's next step as planned, if its tile can be cleared.
    fn go_on(&mut self, me: &Traveller<'a>, next: Cell) -> bool {
        let is_clear = self.clear(me, next);
        self.moves.extend(is_clear.then_some(Move { unit: me.unit, detour: None }));
        is_clear
    }

    /// Moves a unit by its best way whose first tile can be cleared.
    fn shift(&mut self, me: &mut Traveller<'a>, asker: Option<&Traveller<'a>>) -> bool {
        // Pushed this way, it would have to come all the way back.
        let trap = asker.and_then(|asker| {
            let deeper = asker.steps.get(1).filter(|_| asker.next() == Some(me.place()))?;
            asker.would_trap(me).then_some(deeper.to)
        });
        let asker_can_back_off = || {
            asker.is_some_and(|asker| {
                asker.unit == self.asked[0] && self.root.steers() && asker.backs_off_for(me)
            })
        };
        let banned = trap.filter(|_| asker_can_back_off());
        // Nothing is gained if one of a group jumps the queue.
        let is_in_a_jam = self.root.patience.is_in_a_jam(self.guide.now());
        let is_pushed = asker.is_some_and(|asker| is_in_a_jam || !asker.follows_in_file(me));
        let latitude = if is_pushed { Latitude::Any } else { Latitude::Onward };
        let (window, mut ways) = self.ways(me, latitude);
        ways.retain(|way| Some(me.outlook.place(way.cells[0])) != banned);
        ways.sort_by_cached_key(|way| {
            let (cell, place) = (way.cells[0], me.outlook.place(way.cells[0]));
            let tenths = 3 * u64::from(asker.is_some_and(|asker| asker.soon_enters(place)))
                + u64::from(!me.outlook.in_the_way(cell).is_empty());
            let still_in_the_way = me.outlook.places_under(cell).any(|at| self.taken.contains(&at));
            let cost = way.cost + Cost(way.first_step.0 * tenths / 10);
            (Some(place) == trap, still_in_the_way, cost, Some(place) != me.next())
        });
        self.take_first_clear(me, (window, latitude), &ways)
    }

    /// Backs out of a passage, with the unit that it met there following.
    fn back_off(&mut self, me: &mut Traveller<'a>, mut other: Traveller<'a>) {
        self.asked.push(other.unit);
        let (window, mut ways) = self.ways(me, Latitude::Any);
        ways.sort_by_cached_key(|way| {
            let is_held = !me.outlook.in_the_way(way.cells[0]).is_empty();
            (other.soon_enters(me.outlook.place(way.cells[0])), is_held)
        });
        if !self.take_first_clear(me, (window, Latitude::Any), &ways) {
            return;
        }
        let (window, ways) = self.ways(&mut other, Latitude::Any);
        if let Some(way) = ways.iter().find(|way| other.outlook.place(way.cells[0]) == me.place())
            && other.can_afford(window, way, Latitude::Any)
        {
            self.moves.push(Move { unit: other.unit, detour: other.detour(window, way) });
        }
    }

    fn take_first_clear(
        &mut self,
        me: &mut Traveller<'a>,
        (window, latitude): (usize, Latitude),
        ways: &[Way],
    ) -> bool {
        for way in ways {
            if !me.can_afford(window, way, latitude) {
                self.lacks_points |= latitude == Latitude::Any;
            } else if self.clear(me, way.cells[0]) {
                self.moves.push(Move { unit: me.unit, detour: me.detour(window, way) });
                return true;
            }
        }
        false
    }

    /// Asks everyone off the tiles that a unit would cover. If one will not go, none does.
    fn clear(&mut self, me: &Traveller<'a>, cell: Cell) -> bool {
        let (moves, taken) = (self.moves.len(), self.taken.len());
        self.taken.extend(me.newly_covered(cell));
        let (earlier, mine) = self.taken.split_at(taken);
        let is_clear = mine.iter().all(|place| !earlier.contains(place))
            && me.outlook.in_the_way(cell).into_iter().all(|unit| self.ask(unit, me, cell));
        if !is_clear {
            self.moves.truncate(moves);
            self.taken.truncate(taken);
        }
        is_clear
    }

    pub(super) fn will_move(&self, unit: Entity) -> bool {
        self.moves.iter().any(|planned| planned.unit == unit)
    }

    fn ask(&mut self, unit: Entity, asker: &Traveller<'a>, cell: Cell) -> bool {
        if self.asked.contains(&unit) {
            return self.will_move(unit);
        }
        // An idle unit makes way for those who pass, and not for one who would stay.
        let would_stay = || asker.outlook.place(cell) == asker.goal();
        let Some(mut other) = self.movable(unit, asker) else {
            return false;
        };
        if other.order.is_none() && would_stay()
            || !self.outranks(&other)
            || self.asked.len() >= self.longest
            || !self.may_find_room(&other)
        {
            return false;
        }
        self.asked.push(unit);
        self.shift(&mut other, Some(asker))
    }
}
