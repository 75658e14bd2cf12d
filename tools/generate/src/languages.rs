//! The core's enums in Python, TypeScript and C.

use crawlrules_core::VERSION;
use crawlrules_core::bindings::{ENUMS, EnumTable};
use heck::ToShoutySnakeCase;

pub const NOTICE: &str = "Generated from the core's tables by `make generate`. Do not edit.";

fn each(render: impl Fn(&EnumTable) -> String) -> String {
    ENUMS.iter().map(render).collect()
}

/// A value's name as a constant: `robots.disallowed` is `ROBOTS_DISALLOWED`.
fn constant(name: &str) -> String {
    name.to_ascii_uppercase().replace(['.', '-'], "_")
}

/// Rules have long explanations, which the rules page gives.
fn brief<'a>(table: &EnumTable, meaning: &'a str) -> Option<&'a str> {
    Some(meaning).filter(|_| table.name != "Rule")
}

pub fn python() -> String {
    let classes = each(|table| {
        let member = |&(name, meaning): &(&str, &str)| {
            let doc = brief(table, meaning).map(|doc| format!("    \"\"\"{doc}\"\"\"\n")).unwrap_or_default();
            format!("    {} = \"{name}\"\n{doc}", constant(name))
        };
        let members: String = table.values.iter().map(member).collect();
        format!("\n\nclass {}(StrEnum):\n    \"\"\"{}\"\"\"\n\n{members}", table.name, table.description)
    });
    let mut names: Vec<_> = ENUMS.iter().map(|table| format!("    \"{}\",\n", table.name)).collect();
    names.sort();
    format!("\"\"\"{NOTICE}\"\"\"\n\nfrom enum import StrEnum\n\n__all__ = [\n{}]\n{classes}", names.concat())
}

pub fn typescript() -> String {
    let unions = each(|table| {
        let member = |&(name, meaning): &(&str, &str)| {
            let doc = brief(table, meaning).map(|doc| format!("\n  /** {doc} */")).unwrap_or_default();
            format!("{doc}\n  | \"{name}\"")
        };
        let members: String = table.values.iter().map(member).collect();
        format!("\n/** {} */\nexport type {} ={members};\n", table.description, table.name)
    });
    format!("// {NOTICE}\n{unions}")
}

/// cbindgen does not see enums that a macro makes, so these go into its header as text.
pub fn c() -> String {
    let prefix = |table: &EnumTable| table.name.to_shouty_snake_case();
    let enums = each(|table| {
        let member = |(index, &(name, meaning)): (usize, &(&str, &str))| {
            let doc = brief(table, meaning).map(|doc| format!(" /* {doc} */")).unwrap_or_default();
            format!("  CRAWLRULES_{}_{} = {},{doc}\n", prefix(table), constant(name), index + 1)
        };
        let members: String = table.values.iter().enumerate().map(member).collect();
        format!("\n/* {} */\nenum {{\n{members}}};\n", table.description)
    });
    let table = |(index, table)| format!("  CRAWLRULES_ENUM_{} = {},\n", prefix(table), index + 1);
    let tables: String = ENUMS.iter().enumerate().map(table).collect();
    format!(
        "\n#define CRAWLRULES_VERSION \"{VERSION}\"\n{enums}\n\
         /* The enums above, for crawlrules_name and crawlrules_meaning. */\nenum {{\n{tables}}};"
    )
}
