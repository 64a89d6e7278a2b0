"""EngineService, and the searches behind it."""
