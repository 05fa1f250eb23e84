from ngram_tui.commands.main import main

main()
