"""The application and its window: menus, toolbar, docks, help and documents."""
