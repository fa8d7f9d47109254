"""The pages and the API. A module here that defines `blueprint` is served."""
