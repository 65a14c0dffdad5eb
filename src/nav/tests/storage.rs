use std::collections::BTreeMap;

use bevy_ecs_tilemap::tiles::TilePos;
use fastrand::Rng;

use crate::nav::storage::{PagedMap, PagedVec};

#[test]
fn clones_of_a_paged_vec_go_their_own_ways_as_those_of_a_vec_do() {
    let (mut rng, mut all) = (Rng::with_seed(0), vec![(PagedVec::filled(0, 5000), vec![0; 5000])]);
    for value in 0..2000 {
        let (which, index) = (rng.usize(..all.len()), rng.usize(..5000));
        all.extend((value % 100 == 0).then(|| all[which].clone()));
        (all[which].0[index], all[which].1[index]) = (value, value);
    }
    assert!(all.iter().all(|(paged, plain)| paged.iter().take(5000).eq(plain.iter().copied())));
}

#[test]
fn clones_of_a_paged_map_go_their_own_ways_as_those_of_a_map_do() {
    let (mut rng, mut all) = (Rng::with_seed(0), vec![(PagedMap::default(), BTreeMap::new())]);
    for round in 0..2000 {
        let which = rng.usize(..all.len());
        let key = TilePos::new(rng.u32(..4) * 31, u32::MAX / rng.u32(1..6));
        all.extend((round % 100 == 0).then(|| all[which].clone()));
        let ((paged, plain), value) = (&mut all[which], rng.bool().then_some(round));
        let old = plain.remove(&key);
        plain.extend(value.map(|value| (key, value)));
        assert_eq!((paged.set(key, value), paged.is_empty()), (old, plain.is_empty()));
    }
    for (paged, plain) in all {
        assert_eq!(
            paged.iter().map(|(key, &value)| (key, value)).collect::<BTreeMap<_, _>>(),
            plain
        );
    }
}
