//! Judges a game by its public components and events alone.

use std::collections::{BTreeMap, HashMap};

use bevy::ecs::{entity_disabling::Disabled, query::QueryData};

use super::{
    action::{Action, Number, tiles_under},
    model::{Map, connects, knows_every_step},
};
use crate::{game::*, oracle::parts};

#[derive(Resource, Default)]
pub struct Referee {
    /// The first thing that went wrong: its kind, and the details.
    pub fault: Option<(&'static str, String)>,
    /// Each event, in words that hold no `Entity`.
    pub log: Vec<String>,
    /// How often each thing has happened.
    pub counts: BTreeMap<&'static str, u64>,
    pub tick: u32,
    /// Orders given, less those that have ended.
    pub open_orders: i32,
    /// The action that the game is taking.
    pub acting: Option<Action>,
    /// A load sets every component, and none of that is play.
    pub is_loading: bool,
    /// The game is over, and what happens now is judged elsewhere.
    pub is_dismissed: bool,
    numbers: HashMap<Entity, u8>,
    accounts: BTreeMap<u8, Account>,
    /// The doors that the step which is about to begin has opened.
    opened: Vec<(TilePos, TilePos, Crossing)>,
    /// The plugin has just revealed a hidden unit, whose victim is about to lose its points.
    has_revealed: bool,
}

#[derive(Default)]
struct Account {
    open_orders: i32,
    /// The goal of its last order, if that is a shove or a teleport.
    forced_to: Option<TilePos>,
    is_in_a_group: bool,
    /// It has had an order to swap, or with a way of its own, since it last had none.
    had_a_special_order: bool,
    /// Where its orders have come off it, since it last had none open.
    endings: Vec<Vec<TilePos>>,
    /// The game has changed the map or the units since it last had no order.
    saw_an_edit: bool,
    points: Option<Cost>,
    /// The most that the game has let it have this turn.
    ceiling: Cost,
    /// What the plugin has taken from it since it was last at rest, in parts of a point.
    taken: i64,
    /// The tiles that it has been charged for since then, each with the charges up to there.
    paid_for: Vec<(TilePos, i64)>,
    /// Its step under way: where from, where to, and whether it is paid for.
    step: Option<(TilePos, TilePos, bool)>,
    /// It has been turned back, put somewhere, ambushed or given points since it was last at rest.
    was_interrupted: bool,
    /// Its points have risen in this tick, and nothing has explained it yet.
    rose: bool,
    /// What is left to charge of its quote, while nothing has disturbed the move.
    quote: Option<i64>,
    /// The plugin has moved it forward since it was last at rest.
    has_landed: bool,
    frozen_on: Option<u32>,
}

#[derive(QueryData)]
struct Unit {
    number: &'static Number,
    on: &'static OnTile,
    footprint: Option<&'static Footprint>,
    layer: Option<&'static UnitLayer>,
    points: Option<&'static MovementPoints>,
    has_order: Has<Order>,
    awaits_turn: Has<AwaitingTurn>,
    has_step: Has<Step>,
    makes_way: Has<MakesWay>,
    disabled: Has<Disabled>,
}

type Size<'w, 's> = Single<'w, 's, (&'static TilemapSize, Has<Disabled>), With<Board>>;

impl UnitItem<'_, '_> {
    fn tiles(&self, size: &Size) -> Vec<TilePos> {
        tiles_under(self.on.0, self.footprint.map_or(1, |it| it.width), size.0.x)
    }
}

fn signed(cost: Cost) -> i64 {
    parts(cost) as i64
}

impl Referee {
    pub fn plugin(app: &mut App) {
        app.init_resource::<Self>()
            .add_observer(Self::placed)
            .add_observer(|order: On<MoveTo>, mut referee: ResMut<Self>| {
                referee.given(&order, false)
            })
            .add_observer(|group: On<MoveGroup>, mut referee: ResMut<Self>| {
                group.orders().iter().for_each(|order| referee.given(order, true));
            })
            .add_observer(|swap: On<SwapPlaces>, mut referee: ResMut<Self>| {
                for unit in
                    [swap.entity].into_iter().chain((swap.with != swap.entity).then_some(swap.with))
                {
                    referee.given(&MoveTo::new(unit, TilePos::default()).single_step(), false);
                }
            })
            .add_observer(|_: On<Discard<Hidden>>, mut referee: ResMut<Self>| {
                referee.has_revealed = referee.acting.is_none() && !referee.is_loading;
            })
            .add_observer(Self::points_set)
            .add_observer(Self::door_opened)
            .add_observer(Self::move_started)
            .add_observer(Self::step_started)
            .add_observer(Self::tile_entered)
            .add_observer(Self::turned_back)
            .add_observer(Self::order_removed)
            .add_observer(Self::move_ended)
            .add_systems(FixedUpdate, Self::end_tick.after(MovementSystems::Step));
    }

    pub fn fail(&mut self, kind: &'static str, details: impl std::fmt::Debug) {
        if !self.is_dismissed {
            self.fault.get_or_insert((kind, format!("{details:?}, on tick {}", self.tick)));
        }
    }

    pub fn count(&mut self, what: &'static str) {
        *self.counts.entry(what).or_default() += u64::from(!self.is_dismissed);
    }

    /// The units of another app are other entities.
    pub fn forget_entities(&mut self) {
        self.numbers.clear();
    }

    pub fn note_action(&mut self, action: &Action) {
        let is_a_new_turn = matches!(action, Action::Refill(_) | Action::RefillSide(_));
        for account in self.accounts.values_mut() {
            account.saw_an_edit |= action.is_an_edit();
            // A new turn is no disturbance to a unit that is waiting for one.
            let is_awaited = is_a_new_turn && account.step.is_none() && account.paid_for.len() < 2;
            account.quote.take_if(|_| !is_awaited || !account.has_landed);
        }
    }

    fn account(&mut self, unit: Entity) -> &mut Account {
        self.accounts.entry(self.numbers[&unit]).or_default()
    }

    fn note(&mut self, unit: Entity, what: String) {
        self.log.push(format!("{}: {} {what}", self.tick, self.numbers[&unit]));
    }

    fn given(&mut self, order: &MoveTo, is_in_a_group: bool) {
        self.count("orders");
        self.open_orders += 1;
        let account = self.account(order.entity);
        let is_forced = matches!(order.kind(), MoveKind::Shove | MoveKind::Teleport);
        account.open_orders += 1;
        account.forced_to = is_forced.then_some(order.goal.tile);
        account.is_in_a_group |= is_in_a_group;
        account.had_a_special_order |= order.kind() != MoveKind::Walk || account.open_orders > 1;
    }

    fn placed(insert: On<Insert<(OnTile, Number)>>, units: Query<Unit>, mut referee: ResMut<Self>) {
        let Ok(unit) = units.get(insert.entity) else { return };
        referee.numbers.insert(insert.entity, unit.number.0);
        if let Some(Action::Spawn(number, ..) | Action::Place(number, _) | Action::Undo(number)) =
            referee.acting
            && number == unit.number.0
        {
            let account = referee.account(insert.entity);
            account.paid_for.push((unit.on.0, 0));
            (account.was_interrupted, account.has_landed) = (true, false);
        }
    }

    fn points_set(
        insert: On<Insert<MovementPoints>>,
        units: Query<Unit>,
        mut referee: ResMut<Self>,
    ) {
        let Some(unit) = units.get(insert.entity).ok().filter(|_| !referee.is_loading) else {
            return;
        };
        let is_by_hand = referee.acting.as_ref().is_some_and(Action::sets_points);
        let is_ambushed = std::mem::take(&mut referee.has_revealed);
        let (account, now) = (referee.account(insert.entity), unit.points.unwrap().left());
        account.was_interrupted |= is_ambushed;
        match account.points.replace(now).filter(|_| !is_by_hand) {
            Some(before) => {
                account.taken += signed(before) - signed(now);
                account.rose |= now > before;
            }
            None => {
                account.was_interrupted = true;
                account.ceiling = now.max(unit.points.unwrap().full());
            }
        }
        if account.taken < 0 || now > account.ceiling {
            referee.fail("points rose above what they were", unit.number);
        }
    }

    fn door_opened(
        old: On<Discard<Crossing>>,
        edges: Query<(&Edge, &Crossing)>,
        mut referee: ResMut<Self>,
    ) {
        if let (None, Ok((edge, &crossing))) = (&referee.acting, edges.get(old.entity)) {
            referee.opened.push((edge.from.tile, edge.to.tile, crossing));
        }
    }

    fn move_started(
        started: On<MoveStarted>,
        map: Map,
        units: Query<Unit>,
        mut referee: ResMut<Self>,
    ) {
        referee.note(started.entity, format!("starts for {}", started.cost));
        let is_alone = units.iter().filter(|unit| unit.has_order || unit.has_step).count() == 1
            && units.get(started.entity).is_ok_and(|unit| !unit.has_step);
        let account = referee.account(started.entity);
        let is_quoted = is_alone && !map.has_fog() && !account.is_in_a_group;
        account.quote = is_quoted.then_some(signed(started.cost));
    }

    fn step_started(
        step: On<StepStarted>,
        map: Map,
        units: Query<Unit>,
        mut referee: ResMut<Self>,
    ) {
        let (unit, [from, to]) = (units.get(step.entity).unwrap(), [step.from.tile, step.to.tile]);
        referee
            .note(step.entity, format!("steps to {to:?} for {} in {:?}", step.cost, step.duration));
        referee.count("steps");
        let (mut model, opened) = (map.model(step.entity), std::mem::take(&mut referee.opened));
        model.crossings.extend(&opened);
        let price = model.step(from, to).map(|(price, _)| price);
        let has_a_door = model.crossings.iter().any(|&(a, b, crossing)| {
            crossing == Crossing::OpenDoor && [(a, b), (b, a)].contains(&(from, to))
        });
        let others = referee.accounts.iter_mut().filter(|it| *it.0 != unit.number.0);
        others.for_each(|(_, other)| other.quote = None);

        let account = referee.account(step.entity);
        let charge = parts(step.cost);
        let is_forced = charge == 0 && account.forced_to == Some(to);
        // A step that ends the turn, or is taken on credit, is charged all that is left.
        let took_all = unit.points.is_some_and(|points| points.left() == Cost::ZERO)
            || account.was_interrupted;
        let is_paid = price.is_none_or(|price| charge == price || charge > 0 && took_all);
        let is_paid = is_paid || !knows_every_step(&model) && (charge > 0 || !unit.makes_way);
        // Both units of a swap pay for a door that one of them opens.
        let is_paid = is_paid || has_a_door && account.had_a_special_order && Some(charge) > price;
        account.step = Some((from, to, is_paid || is_forced));
        if is_forced && account.paid_for.iter().all(|it| it.0 != from) {
            account.paid_for.push((from, 0));
        }
        let details = (unit.number, from, to, step.cost, price);
        if from != unit.on.0 {
            referee.fail("a step began on another tile", details);
        } else if price.is_none() && !is_forced && knows_every_step(&model) {
            referee.fail("a step is against the rules", details);
        } else if !opened.is_empty() && (is_forced || !is_paid) {
            referee.fail("a door opened for nothing", details);
        } else if !is_paid && !is_forced {
            referee.count("steps to make way");
            if charge > 0 || !unit.makes_way {
                referee.fail("a step was not charged its price", details);
            }
        }
    }

    fn tile_entered(entered: On<TileEntered>, map: Map, mut referee: ResMut<Self>) {
        let (unit, at) = (entered.entity, entered.at.tile);
        referee.note(unit, format!("enters {at:?}"));
        let account = referee.account(unit);
        let Some((from, _, is_paid)) = account.step.take().filter(|step| step.1 == at) else {
            return referee.fail("a tile was entered with no step", at);
        };
        let before = account.paid_for.iter().rfind(|it| it.0 == from).filter(|_| is_paid).copied();
        account.paid_for.extend(before.map(|(_, sum)| (at, sum + signed(entered.cost))));
        account.quote = account.quote.map(|left| left - signed(entered.cost));
        account.has_landed = true;
        let model = map.model(unit);
        if model.under(at).into_iter().any(|tile| model.cost(tile).is_none()) {
            referee.fail("a unit entered a wall", at);
        }
    }

    fn turned_back(back: On<StepTurnedBack>, mut referee: ResMut<Self>) {
        let Some(&number) = referee.numbers.get(&back.entity) else { return };
        referee.note(back.entity, format!("goes back to {:?}", back.to.tile));
        referee.count(if back.duration.is_zero() { "units put back" } else { "steps turned back" });
        let account = referee.accounts.get_mut(&number).unwrap();
        (account.rose, account.was_interrupted, account.has_landed) = (false, true, false);
        (account.step, account.quote) = (None, None);
    }

    fn order_removed(
        old: On<Discard<Order>>,
        units: Query<Unit>,
        size: Size,
        mut referee: ResMut<Self>,
    ) {
        if let Some(unit) = units.get(old.entity).ok().filter(|_| !referee.is_loading) {
            referee.account(old.entity).endings.push(unit.tiles(&size));
        }
    }

    fn move_ended(ended: On<MoveEnded>, map: Map, units: Query<Unit>, mut referee: ResMut<Self>) {
        use MoveOutcome::*;
        referee.open_orders -= 1;
        referee.count(match ended.outcome {
            Arrived => "orders that arrived",
            Blocked(_) => "orders that were blocked",
            Ambushed(_) => "orders that were ambushed",
            Undone => "orders that were undone",
            Cancelled | Replaced => "orders that were cancelled or replaced",
            NoRoute(_) => "orders with no route",
            _ => "orders that ended otherwise",
        });
        // One that has been despawned has no number after a load.
        let Ok(unit) = units.get(ended.entity) else { return };
        let other = match ended.outcome {
            Blocked(Blocker::Unit(other)) | Ambushed(other) => units.get(other).ok(),
            _ => None,
        };
        let name = other.as_ref().map(|other| other.number);
        referee.note(ended.entity, format!("ends: {} {name:?}", ended.outcome));
        let account = referee.account(ended.entity);
        account.open_orders -= 1;
        account.was_interrupted |= matches!(ended.outcome, Ambushed(_));
        let (quote, open_orders) =
            (account.quote.take_if(|_| account.open_orders == 0), account.open_orders);
        let is_on_the_goal = account.endings.iter().any(|tiles| tiles.contains(&ended.goal.tile));
        let is_true = match ended.outcome {
            Arrived => is_on_the_goal || account.is_in_a_group,
            NoRoute(error @ (RouteError::CutOff | RouteError::GoalImpassable)) => {
                let (model, goal) = (map.model(ended.entity), ended.goal.tile);
                let is_plain = !(account.had_a_special_order
                    || account.saw_an_edit
                    || account.was_interrupted);
                !(is_plain && knows_every_step(&model) && !map.has_fog())
                    || match error {
                        RouteError::CutOff => !connects(&model, unit.on.0, goal),
                        _ => model.under(goal).into_iter().any(|tile| model.cost(tile).is_none()),
                    }
            }
            Blocked(Blocker::Terrain(wall)) => {
                let model = map.model(ended.entity);
                let is_closed_from = |from| {
                    model.apart(from, wall.tile, 1.0) && model.step(from, wall.tile).is_none()
                };
                let has_a_door = model
                    .crossings
                    .iter()
                    .any(|it| matches!(it.2, Crossing::ClosedDoor(_)) || !knows_every_step(&model));
                let is_a_corner =
                    model.diagonals.is_some() && model.step(unit.on.0, wall.tile).is_none();
                account.saw_an_edit
                    || map.has_fog()
                    || has_a_door
                    || is_a_corner
                    || every_tile(model.size).any(is_closed_from)
            }
            _ => other.is_none_or(|other| other.number != unit.number && other.layer == unit.layer),
        };
        if open_orders < 0 {
            referee.fail("an order ended twice", unit.number);
        } else if !is_true {
            referee.fail("an outcome is not true", (unit.number, ended.outcome));
        } else if let (Arrived, Some(left)) = (ended.outcome, quote) {
            referee.count("undisturbed moves");
            if left != 0 {
                referee.fail("a move did not pay what was quoted", (unit.number, left));
            }
        }
    }

    fn end_tick(units: Query<Unit>, size: Size, mut referee: ResMut<Self>) {
        let tick = referee.tick;
        referee.has_revealed = false;
        let mut resting = Vec::new();
        for unit in &units {
            let account = referee.accounts.get_mut(&unit.number.0).unwrap();
            if unit.disabled || size.1 {
                account.frozen_on = Some(tick);
            }
            // Only an edit can make the rest of a paid run through allies cheaper.
            let rose = std::mem::take(&mut account.rose) && !account.saw_an_edit;
            if !unit.has_step && account.frozen_on.is_none_or(|frozen| frozen + 1 < tick) {
                resting.push((unit.number, unit.layer, unit.tiles(&size), account.has_landed));
                if let Err(kind) = account.close(&unit) {
                    referee.fail(kind, (unit.number, unit.on));
                }
            }
            if rose {
                referee.fail("points rose for no reason", unit.number);
            }
        }
        for (a, b) in resting.iter().flat_map(|a| resting.iter().map(move |b| (a, b))) {
            if a.0 != b.0 && a.1 == b.1 && a.3 && a.2.iter().any(|tile| b.2.contains(tile)) {
                referee.fail("two units share a tile", (a.0, b.0));
            }
        }
    }
}

impl Account {
    /// Checks the points of a unit that has no step under way, and begins afresh if it is at rest.
    fn close(&mut self, unit: &UnitItem) -> Result<(), &'static str> {
        if unit.has_order && !unit.awaits_turn {
            return Ok(());
        } else if unit.awaits_turn && self.open_orders == 0 {
            return Err("a unit awaits its turn with no order of the game's");
        }
        let mut charges = self.paid_for.iter().filter(|it| it.0 == unit.on.0).map(|it| it.1);
        let verdict = match (charges.clone().min(), charges.next_back()) {
            _ if unit.points.is_none() => Ok(()),
            // The game can have closed the tile that it made way from.
            (None, _) if !self.saw_an_edit => Err("a unit rests where it has not paid to go"),
            (Some(least), _) if self.taken < least => Err("a unit paid too little"),
            (_, Some(sum)) if self.taken > sum && !self.was_interrupted => {
                Err("a unit paid too much")
            }
            _ => Ok(()),
        };
        (self.taken, self.paid_for, self.step) = (0, vec![(unit.on.0, 0)], None);
        if self.open_orders == 0 {
            *self = Self {
                points: self.points,
                ceiling: self.ceiling,
                paid_for: std::mem::take(&mut self.paid_for),
                ..default()
            };
        }
        verdict
    }
}
