//! Finds the steps that let one unit go on.

use bevy::prelude::*;
use smallvec::SmallVec;

use super::{
    agent::{Detours, PibtAgent},
    look_ahead::LookAhead,
    oncoming::Oncoming,
    walker::{Walker, Walkers},
};
use crate::{
    model::{Cost, Place},
    nav::{
        queries::{Navigator, Route},
        rules::Search,
        search::{Alternative, Cell, Searcher},
    },
};

/// A unit should take its next step now.
pub struct Sidestep {
    pub unit: Entity,
    /// How many steps of its route to replace first, and with what.
    pub detour: Option<(usize, Route)>,
}

/// What one chain has to go by.
pub struct PibtInput<'a> {
    pub nav: Navigator<'a>,
    pub walkers: &'a dyn Walkers,
    pub oncoming: &'a Oncoming,
    pub look_ahead: LookAhead,
    /// If nobody has got on for a while: how many more units than usual it may ask.
    pub jam: Option<usize>,
}

#[derive(Default)]
pub struct PibtOutput {
    /// Those at the far end come first, since each frees a tile for the next.
    pub moves: Vec<Sidestep>,
    /// The walkers that were in the way. Their progress is a reason to wait.
    pub in_the_way: SmallVec<[Entity; 8]>,
    /// How many more units than usual it asked.
    pub extra: usize,
}

#[derive(Deref)]
pub struct Pibt<'a> {
    #[deref]
    input: PibtInput<'a>,
    searcher: &'a mut Searcher,
    /// How many units it may ask.
    pub(super) longest: usize,
    /// The walker that the chain is for.
    root: Walker<'a>,
    /// The units that have been asked, none of which is asked twice.
    pub(super) asked: Vec<Entity>,
    /// The tiles that are spoken for.
    pub(super) taken: Vec<Place>,
    moves: Vec<Sidestep>,
    in_the_way: SmallVec<[Entity; 8]>,
    /// A unit that was asked aside had a way, and too few points for it.
    lacks_points: bool,
}

impl<'a> Pibt<'a> {
    /// Finds the steps that let a walker go on, if there are any.
    pub fn solve(input: PibtInput<'a>, searcher: &'a mut Searcher, unit: Entity) -> PibtOutput {
        let Some(root) = input.walkers.walker(unit) else { return default() };
        let mut pibt = Self {
            longest: input.look_ahead.chain + input.jam.unwrap_or_default(),
            input,
            searcher,
            root,
            asked: vec![unit],
            taken: Vec::new(),
            moves: Vec::new(),
            in_the_way: default(),
            lacks_points: false,
        };
        if let Some(first) = pibt.at_rest(unit, Some(root)) {
            if pibt.look_ahead.signalled() > 0 && first.faces_a_dense_crowd() {
                pibt.input.look_ahead = pibt.look_ahead.in_a_dense_crowd();
            }
            pibt.lead(&first);
        }
        let extra = pibt.asked.len().saturating_sub(pibt.look_ahead.chain);
        PibtOutput { moves: pibt.moves, in_the_way: pibt.in_the_way, extra }
    }

    /// A unit that could set off now, as a walker or to make way.
    fn at_rest(&self, unit: Entity, order: Option<Walker<'a>>) -> Option<PibtAgent<'a>> {
        let (nav, body) = (self.nav, &self.nav.unit(unit)?.body);
        let is_ready = order.is_none_or(|it| body.mobility.is_walking() && !it.steps.is_empty());
        (is_ready && !body.is_in_mid_step() && !nav.is_frozen(unit)).then_some(())?;
        let search = order.map_or(Search::unit(unit).unpaid(), |it| it.search);
        let router = nav.router(search).ok()?;
        let truth =
            router.floors.have_fog().then(|| nav.router(search.without_fog()).ok().map(Box::new));
        let (steps, speed) = (order.map_or_default(|it| it.steps), self.walkers.speed(unit));
        Some(PibtAgent { unit, order, steps, speed, router, truth: truth.flatten() })
    }

    /// A unit in the way, if it is the kind that moves when asked.
    pub(super) fn movable(&mut self, unit: Entity, asker: &PibtAgent) -> Option<PibtAgent<'a>> {
        let (body, crowd) = (&self.input.nav.world.unit(unit)?.body, &asker.router.crowd);
        self.in_the_way.extend(body.mobility.is_walking().then_some(unit));
        (!body.is_in_mid_step() && crowd.is_a_friend(unit)).then_some(())?;
        let order = self.input.walkers.walker(unit);
        order
            .map_or(crowd.can_ask_aside(unit), |it| it.steers)
            .then(|| self.at_rest(unit, order))?
    }

    /// A unit's ways, with how many steps of its route they replace.
    fn ways(&mut self, unit: &PibtAgent, detours: Detours) -> (usize, Vec<Alternative>) {
        let narrowest = LookAhead::NARROWEST_WINDOW;
        // It has little choice, and a wide wave through a packed crowd is the costliest of all.
        let is_packed = self.look_ahead.window > narrowest && !unit.has_a_free_exit();
        let narrow = is_packed.then(|| unit.window(narrowest)).filter(|&window| window > 0);
        let window = narrow.unwrap_or_else(|| {
            unit.window(match detours {
                Detours::Onward => unit.past_the_dense_crowd(self.look_ahead),
                Detours::Any if self.asked.len() > self.look_ahead.chain => narrowest,
                Detours::Any => self.look_ahead.window,
            })
        });
        let search = |searcher: &mut _| {
            unit.ways(window, detours, (searcher, self.input.oncoming, self.input.look_ahead))
        };
        (window, self.input.nav.count(self.searcher, search))
    }

    pub(super) fn outranks(&self, other: &PibtAgent) -> bool {
        other.order.is_none_or(|other| !self.root.steers || self.root.priority < other.priority)
    }

    fn lead(&mut self, first: &PibtAgent<'a>) {
        let Some(next) = first.next().and_then(|next| first.router.cell(next)) else {
            return;
        };
        if !self.root.steers {
            self.go_on(first, next);
            return;
        }
        let opposite = first.router.in_the_way(next).first().copied();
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
        let must_yield = |other: &PibtAgent| {
            is_in_a_passage || self.lacks_points && other.next() == Some(first.place())
        };
        if let Some(other) = opposite.filter(must_yield) {
            self.back_off(first, other);
        }
    }

    /// Takes a unit's next step as planned, if its tile can be cleared.
    fn go_on(&mut self, me: &PibtAgent<'a>, next: Cell) -> bool {
        let is_clear = self.clear(me, next);
        self.moves.extend(is_clear.then_some(Sidestep { unit: me.unit, detour: None }));
        is_clear
    }

    /// Moves a unit by its best way whose first tile can be cleared.
    fn shift(&mut self, me: &PibtAgent<'a>, asker: Option<&PibtAgent<'a>>) -> bool {
        // Pushed this way, it would have to come all the way back.
        let trap = asker.and_then(|asker| {
            let deeper = asker.steps.get(1).filter(|_| asker.next() == Some(me.place()))?;
            asker.would_trap(me).then_some(deeper.to)
        });
        let asker_can_back_off = || {
            asker.is_some_and(|asker| {
                asker.unit == self.asked[0] && self.root.steers && asker.backs_off_for(me)
            })
        };
        let banned = trap.filter(|_| asker_can_back_off());
        // Nothing is gained if one of a group jumps the queue.
        let is_in_a_jam = self.jam.is_some();
        let is_pushed = asker.is_some_and(|asker| is_in_a_jam || !asker.follows_in_file(me));
        let detours = if is_pushed { Detours::Any } else { Detours::Onward };
        let (window, mut ways) = self.ways(me, detours);
        ways.retain(|way| Some(me.router.place(way.cells[0])) != banned);
        ways.sort_by_cached_key(|way| {
            let (cell, place) = (way.cells[0], me.router.place(way.cells[0]));
            let tenths = 3 * u64::from(asker.is_some_and(|asker| asker.soon_enters(place)))
                + u64::from(!me.router.in_the_way(cell).is_empty());
            let still_in_the_way = me.router.places_under(cell).any(|at| self.taken.contains(&at));
            let cost = way.cost + Cost(way.first_step.0 * tenths / 10);
            (Some(place) == trap, still_in_the_way, cost, Some(place) != me.next())
        });
        self.take_first_clear(me, (window, detours), &ways)
    }

    /// Backs out of a passage, with the unit that it met there following.
    fn back_off(&mut self, me: &PibtAgent<'a>, other: PibtAgent<'a>) {
        self.asked.push(other.unit);
        let (window, mut ways) = self.ways(me, Detours::Any);
        ways.sort_by_cached_key(|way| {
            let is_held = !me.router.in_the_way(way.cells[0]).is_empty();
            (other.soon_enters(me.router.place(way.cells[0])), is_held)
        });
        if !self.take_first_clear(me, (window, Detours::Any), &ways) {
            return;
        }
        let (window, ways) = self.ways(&other, Detours::Any);
        if let Some(way) = ways.iter().find(|way| other.router.place(way.cells[0]) == me.place())
            && other.can_afford(window, way, Detours::Any)
        {
            self.moves.push(Sidestep { unit: other.unit, detour: other.detour(window, way) });
        }
    }

    fn take_first_clear(
        &mut self,
        me: &PibtAgent<'a>,
        (window, detours): (usize, Detours),
        ways: &[Alternative],
    ) -> bool {
        for way in ways {
            if !me.can_afford(window, way, detours) {
                self.lacks_points |= detours == Detours::Any;
            } else if self.clear(me, way.cells[0]) {
                self.moves.push(Sidestep { unit: me.unit, detour: me.detour(window, way) });
                return true;
            }
        }
        false
    }

    /// Asks everyone off the tiles that a unit would cover. If one will not go, none does.
    fn clear(&mut self, me: &PibtAgent<'a>, cell: Cell) -> bool {
        let (moves, taken) = (self.moves.len(), self.taken.len());
        self.taken.extend(me.newly_covered(cell));
        let (earlier, mine) = self.taken.split_at(taken);
        let is_clear = mine.iter().all(|place| !earlier.contains(place))
            && me.router.in_the_way(cell).into_iter().all(|unit| self.ask(unit, me, cell));
        if !is_clear {
            self.moves.truncate(moves);
            self.taken.truncate(taken);
        }
        is_clear
    }

    pub(super) fn will_move(&self, unit: Entity) -> bool {
        self.moves.iter().any(|planned| planned.unit == unit)
    }

    fn ask(&mut self, unit: Entity, asker: &PibtAgent<'a>, cell: Cell) -> bool {
        if self.asked.contains(&unit) {
            return self.will_move(unit);
        }
        // An idle unit makes way for those who pass, and not for one who would stay.
        let would_stay = || asker.router.place(cell) == asker.goal();
        let Some(other) = self.movable(unit, asker) else {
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
        self.shift(&other, Some(asker))
    }
}
