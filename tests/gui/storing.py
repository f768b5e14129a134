"""Saving a store from the window, for the tests of everything that needs one."""


def save_store(app, folder, passphrase=None, name="people"):
    """Answer the dialog that `ensure_store` has opened."""
    app.type("File", str(path := folder / f"{name}.samewise"))
    if passphrase:
        app.click("Encrypt it with a passphrase")
        app.type("Passphrase", passphrase)
        app.type("Passphrase again", passphrase)
    app.click("Save")
    return path
