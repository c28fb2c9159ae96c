//! `robotgate bots`, and the catalogue behind it.

use crate::support::*;

fn tokens(arguments: &str) -> Vec<String> {
    folder(&[]).run(&format!("bots {arguments} --format json")).exits(0).each("bots", "token")
}

#[test]
fn a_category_means_its_majors_unless_all_are_asked_for() {
    let (majors, all) = (tokens("AI-Training"), tokens("ai-training:all"));
    assert!(majors.contains(&"GPTBot".to_owned()) && all.len() > majors.len());
    assert_eq!(all, tokens("--category ai-training"));
}

#[test]
fn searches_by_operator_tag_and_text() {
    assert!(tokens("--operator openai").contains(&"OAI-SearchBot".to_owned()));
    assert!(tokens("--tag european").contains(&"SeznamBot".to_owned()));
    assert_eq!(tokens("european"), tokens("--tag european"));
    folder(&[]).run("bots gptbot").exits(0).says("Source: https://").says("1 crawler, as of 20");
    folder(&[]).run("bots GTPBot").exits(2).says("did you mean `GPTBot`");
}

#[test]
fn the_catalogue_is_whole() {
    let catalogue = robotgate::crawler::catalogue();
    for entry in catalogue.entries() {
        assert!(
            robotgate::crawler::CATEGORIES.contains(&entry.category) && !entry.source.is_empty(),
            "{}",
            entry.token
        );
        assert!(std::ptr::eq(catalogue.get(entry.token).unwrap(), entry), "{} is listed twice", entry.token);
        assert!(entry.fallback.is_none_or(|token| catalogue.get(token).is_some()), "{}", entry.token);
    }
}

#[test]
fn completions_name_the_commands() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        folder(&[]).run(&format!("completions {shell}")).exits(0).says("fetch-as");
    }
}
