from wulin.main import main

main()
