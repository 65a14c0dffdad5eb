//! The manual. Start with [`boards`] and [`orders`].

// The first definition of a link counts, so those in `manual_links.md` replace each page's own.
macro_rules! page {
    ($name:ident, $file:literal $(, $features:meta)?) => {
        #[doc = include_str!("manual_links.md")]
        #[cfg_attr(all($($features)?), doc = include_str!(concat!("../docs/", $file)))]
        pub mod $name {}
    };
}

page!(boards, "boards.md");
page!(orders, "orders.md");
page!(rules, "rules.md");
page!(games, "games.md");
page!(queries, "queries.md");
page!(snapshots, "snapshots.md");
page!(player, "player.md");
page!(crowds, "crowds.md");
page!(saves, "saves.md", feature = "serialize");
page!(rule_files, "rule-files.md");
page!(editors, "editors.md", all(feature = "tiled", feature = "ldtk"));
page!(method, "method.md");
page!(performance, "performance.md");
page!(architecture, "architecture.md");
