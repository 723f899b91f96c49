from playfit.main import main

main()
