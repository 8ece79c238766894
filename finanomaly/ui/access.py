"""Who may use the dashboard: one person on this machine, or people who have signed in."""


from finanomaly.engagement.store import LOCAL_USER, User


def user() -> User:
    return LOCAL_USER
