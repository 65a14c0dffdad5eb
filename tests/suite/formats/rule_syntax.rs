//! What a rule file can say, and what it is told when it is wrong.

use super::studio::*;

fn fault(from: &str, to: &str) -> FileFault {
    assert!(RULES.contains(from));
    RULES.replacen(from, to, 1).parse::<MovementRules>().unwrap_err()
}

/// Each class's price for each terrain.
fn table(text: &str) -> [[Option<f64>; 5]; 4] {
    let rules: MovementRules = text.parse().unwrap();
    ["Soldier", "Rider", "Boat", "Eagle"].map(|class| {
        ["Grass", "Road", "Forest", "Sea", "Wall"].map(|kind| {
            rules.class(class).unwrap().cost(rules.terrain(kind).unwrap()).map(Cost::as_f64)
        })
    })
}

#[test]
fn a_file_of_format_1_loads() {
    assert_eq!(
        table(RULES),
        [
            [Some(1.0), Some(0.5), Some(2.0), None, None],
            [Some(1.0), None, Some(3.0), None, None],
            [None, None, None, Some(1.0), None],
            [Some(1.0), Some(1.0), Some(1.0), Some(1.0), None],
        ]
    );
    let rules: MovementRules = RULES.parse().unwrap();
    assert_eq!(rules.terrain(" FOREST"), Some(Terrain::new(2).named("Forest")));
    assert_eq!(
        rules.class("boat"),
        Some(
            &MovementClass::nowhere()
                .with("Sea", 1)
                .without("Grass")
                .without("Road")
                .without("Forest")
                .without("Wall")
                .without("3")
        )
    );
    let eagle = rules.class("eagle").unwrap();
    assert_eq!(*eagle, eagle.clone().ignoring_roads());
}

#[test]
fn the_way_that_it_was_saved_or_typed_makes_no_difference() {
    for text in [
        format!("\u{feff}{RULES}"),
        RULES.replace('\n', " \t\r\n"),
        RULES.trim_end().into(),
        RULES.to_lowercase(),
        RULES.to_uppercase().replace("TRUE", "true"),
        RULES.replace("\"Forest\": 3", "\"forest \": 3"),
    ] {
        assert_eq!(table(&text), table(RULES), "{text}");
    }
}

#[test]
fn a_typo_is_named() {
    use FileFault::*;
    assert_eq!(fault("classes", "clases"), UnknownField { line: 12, field: "clases".into() });
    assert_eq!(fault("others", "other"), UnknownField { line: 15, field: "other".into() });
    assert_eq!(fault("\"Forest\": 3", "\"Forrest\": 3"), UnknownTerrain("Forrest".into()));
    assert_eq!(
        fault("impassable", "impasable"),
        UnknownCost { of: "Sea".into(), word: "impasable".into() }
    );
    assert_eq!(
        fault("0.5", "-0.5"),
        BadCost { of: "Road".into(), error: CostError::Negative(-0.5) }
    );
    assert!(matches!(fault("0.5,", "0,5,"), Syntax { line: 6, .. }));
    assert!(
        matches!(fault("version: 1,", ""), Syntax { message, .. } if message.contains("version"))
    );
}

#[test]
fn a_name_that_is_listed_twice_is_ambiguous() {
    assert_eq!(fault("\"Road\"", "\"Grass\""), FileFault::Duplicate("Grass".into()));
    assert_eq!(fault("\"Boat\"", "\"RIDER\""), FileFault::Duplicate("RIDER".into()));
}

#[test]
fn a_later_format_is_refused_whatever_else_it_has() {
    let fault = fault("version: 1,", "weather: [Rain(2)], version: 2,");
    assert_eq!(
        fault.to_string(),
        "it is in format 2, and this version of the plugin reads format 1"
    );
}
