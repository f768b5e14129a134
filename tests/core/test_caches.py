import gc
import weakref

from samewise.core.caches import clear_personal_caches, personal_cache


class Name:
    pass


def test_a_result_is_remembered_until_the_caches_are_cleared():
    calls = []
    remember = personal_cache(8)(calls.append)
    remember("Okell")
    remember("Okell")
    assert calls == ["Okell"]

    clear_personal_caches()
    remember("Okell")
    assert calls == ["Okell", "Okell"]


def test_clearing_lets_go_of_the_arguments():
    remember = personal_cache(8)(id)
    name = Name()
    reference = weakref.ref(name)
    remember(name)
    del name
    assert reference() is not None

    clear_personal_caches()
    assert reference() is None


def test_the_registry_keeps_no_cache_alive():
    reference = weakref.ref(personal_cache(8)(len))
    gc.collect()
    assert reference() is None
