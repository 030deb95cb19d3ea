"""Where the command starts. Nothing is imported before Ctrl+C can be caught."""

_INTERRUPTED = 130


def main() -> None:
    try:
        from drillbook.apps.cli import app

        app.main()
    except KeyboardInterrupt:
        raise SystemExit(_INTERRUPTED) from None


if __name__ == "__main__":
    main()
