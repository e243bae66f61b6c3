"""What the language server was started with. It is set once in the server and in each worker."""

from puzzlec.settings import Settings

settings = Settings()
