from samewise.cli.main import main

raise SystemExit(main())
