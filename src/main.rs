fn main() -> std::process::ExitCode {
    deckle::run()
}
