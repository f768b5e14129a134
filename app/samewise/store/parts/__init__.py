"""The parts of an open store's public interface, one for each job, such as `store.records`."""
