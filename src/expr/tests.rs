use super::*;
use crate::diag::Source;

fn span(text: &str) -> Span {
    Source::new("test", text.to_owned()).bytes(0..text.len())
}

fn card() -> Map {
    map_of([
        ("cost", 6.into()),
        ("kind", "ride".into()),
        ("coût", 2.into()),
        ("trap", "{{ cost }}".into()),
        ("empty", "".into()),
    ])
}

fn render(text: &str) -> Result<String> {
    Expr::string(text, &span(text))?.render(&card())
}

fn holds(text: &str) -> bool {
    Condition::new(text, &span(text)).unwrap().holds(&card()).unwrap()
}

#[test]
fn whole_results_print_without_a_fraction() {
    assert_eq!(render("{{ cost / 2 }} and {{ 0.1 + 0.2 }}").unwrap(), "3 and 0.3");
}

#[test]
fn a_value_is_never_run() {
    assert_eq!(
        render("{{ trap }}{% if cost %}{{ trap | trim }}{% endif %}").unwrap(),
        "{{ cost }}{{ cost }}"
    );
}

#[test]
fn names_may_have_accents() {
    assert_eq!(render("{{ coût }} {{ coût + 1 }}").unwrap(), "2 3");
}

#[test]
fn raw_text_and_comments_are_left_alone() {
    assert_eq!(
        render("{# {{ x #}{% raw %}{{ cost }}{% endraw %} {{ cost }}").unwrap(),
        "{{ cost }} 6"
    );
}

#[test]
fn a_test_on_a_missing_field_is_false_and_the_rest_still_counts() {
    assert!(!holds("points > 2"));
    assert!(!holds("empty >= 0"));
    assert!(holds("points > 2 or kind == 'ride'"));
    assert!(holds("not (points > 2) and (cost + 1) * 2 == 14"));
    assert!(holds("kind not in ['food', 'a and b']"));
}

#[test]
fn loop_variables_are_not_fields() {
    let text =
        "{% for x in [n for n in range(end=cost) if n > 3] %}{{ x }}{{ loop.index }}{% endfor %}";
    assert_eq!(Expr::string(text, &span(text)).unwrap().names(), ["cost"]);
    assert_eq!(render(text).unwrap(), "4152");
}

#[test]
fn runaway_work_is_refused() {
    let doubling = format!("{{% set s = 'abcdefgh' %}}{}", "{% set s = s ~ s %}".repeat(40));
    let lists = format!("{{% set s = [1] %}}{}", "{% set s = [s, s] %}".repeat(60));
    let replacing = format!("{{{{ 'a'{} }}}}", " | replace(from='a', to='aaaaaaaaaa')".repeat(12));
    for text in [
        "{% for a in range(end=99999) %}{% for b in range(end=99999) %}{% endfor %}{% endfor %}",
        "{% set r = range(end=5000) %}{% for a in r %}{% for b in r %}{% endfor %}{% endfor %}",
        "{{ [[b for b in range(end=99999)] for a in range(end=99999)] }}",
        &doubling,
        &lists,
        &replacing,
    ] {
        assert_eq!(render(text).unwrap_err().code, "limit", "{text}");
    }
}

#[test]
fn an_error_points_at_its_own_line() {
    let error = render("{{ cost }} {{ cost }}\n{{ cost }}\n{{ kind + 1 }}").unwrap_err();
    assert_eq!(error.span.as_ref().unwrap().line_and_column(), Some((3, 4)));
}

#[test]
fn a_condition_in_doubled_braces_is_read_once() {
    assert!(holds("{{ cost > 1 and kind }}"));
    assert!(Condition::new("{{{{{}}}}}", &span("{{{{{}}}}}")).is_err());
}
