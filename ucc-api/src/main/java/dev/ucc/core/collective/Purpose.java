package dev.ucc.core.collective;

/**
 * Why a collective runs. It is part of the signature, so a split never matches an allgather. Other
 * ranks know a purpose by its place here.
 */
public enum Purpose {
  USER,
  ALLOCATE,
  SPLIT,
  CREATE
}
