/* 64-bit hashes that stand for content. They are quick, and no defence against a forger. */
#pragma once

#include <glib.h>
#include <string.h>

/* The SplitMix64 mixing function. */
static inline guint64 clfx_hash_add(guint64 hash, guint64 value) {
  guint64 mixed = hash * 0x9e3779b97f4a7c15U + value + 1;
  mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9U;
  mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111ebU;
  return mixed ^ mixed >> 31;
}

static inline guint64 clfx_hash_add_bytes(guint64 hash, const void *bytes, size_t length) {
  const guint8 *at = bytes;
  guint64 word = 0;
  for (hash = clfx_hash_add(hash, length); length >= sizeof word;
       length -= sizeof word, at += sizeof word) {
    memcpy(&word, at, sizeof word);
    hash = clfx_hash_add(hash, word);
  }
  for (; length > 0; length--)
    hash = clfx_hash_add(hash, *at++);
  return hash;
}
