//! The waiting jobs of a queue in order of arrival, as bits. Those that are plainly too wide or too long to backfill
//! are passed over 64 at a time.

use super::running::Reservation;

/// Widths and lengths are sorted into classes by powers of two.
const CLASSES: usize = 24;

/// A bit for each of 64 jobs that arrive one after another.
#[derive(Clone, Copy, Default)]
struct Block {
    waiting: u64,
    /// For each class, the jobs of that class or a lower one.
    by_width: [u64; CLASSES],
    by_length: [u64; CLASSES],
}

pub struct Sieve {
    blocks: Vec<Block>,
}

fn width_class(hosts: u32) -> usize {
    ((u32::BITS - hosts.leading_zeros()) as usize).min(CLASSES - 1)
}

fn length_class(seconds: f64) -> usize {
    const EXPONENT_OF_ONE: usize = 1023;
    ((seconds.to_bits() >> 52) as usize).saturating_sub(EXPONENT_OF_ONE).min(CLASSES - 1)
}

impl Sieve {
    /// `describe` gives a job's hosts and its estimated length. None of the jobs waits yet.
    pub fn new<T>(jobs: &[T], describe: impl Fn(&T) -> (u32, f64)) -> Self {
        let block = |jobs: &[T]| {
            let mut block = Block::default();
            for (bit, (hosts, length)) in jobs.iter().map(&describe).enumerate() {
                block.by_width[width_class(hosts)] |= 1 << bit;
                block.by_length[length_class(length)] |= 1 << bit;
            }
            for class in 1..CLASSES {
                block.by_width[class] |= block.by_width[class - 1];
                block.by_length[class] |= block.by_length[class - 1];
            }
            block
        };
        Self { blocks: jobs.chunks(64).map(block).collect() }
    }

    /// A job begins to wait, or stops.
    #[inline(always)]
    pub fn toggle(&mut self, job: usize) {
        self.blocks[job / 64].waiting ^= 1 << (job % 64);
    }

    /// The first job in this range that waits.
    #[inline(always)]
    pub fn next_waiting(&self, from: usize, until: usize) -> Option<usize> {
        self.first(from, until, |block| block.waiting)
    }

    /// The first job in this range that waits and might be allowed to start. It never passes over one that is.
    #[inline(always)]
    pub fn next_likely(&self, from: usize, until: usize, now: f64, free: u32, reserved: Reservation) -> Option<usize> {
        let rounding = 4.0 * f64::EPSILON * reserved.start;
        let short = length_class((reserved.start - now + rounding).abs());
        let (fitting, narrow) = (width_class(free), width_class(reserved.left_over));
        self.first(from, until, |block| {
            block.waiting & block.by_width[fitting] & (block.by_length[short] | block.by_width[narrow])
        })
    }

    /// No job from `until` on is waiting.
    #[inline(always)]
    fn first(&self, from: usize, until: usize, bits: impl Fn(&Block) -> u64) -> Option<usize> {
        let mut wanted = u64::MAX << (from % 64);
        for at in from / 64..until.div_ceil(64) {
            let found = bits(&self.blocks[at]) & std::mem::replace(&mut wanted, u64::MAX);
            if found != 0 {
                return Some(64 * at + found.trailing_zeros() as usize);
            }
        }
        None
    }
}
