use super::*;
use std::panic::{AssertUnwindSafe, catch_unwind};

struct Schedule(fn(Task));

impl Scheduler for Schedule {
    fn spawn(&self, task: Task) {
        self.0(task);
    }
}

fn every_kind_of_pool() -> Vec<Workers> {
    let blocking = |task: Task| std::thread::spawn(|| task.run()).join().unwrap();
    let hosts = [Task::run, drop, blocking].map(|spawn| Pool::with_scheduler(3, Schedule(spawn)));
    [Pool::new(1), Pool::new(4)].into_iter().chain(hosts).map(|pool| Workers::new(pool.unwrap())).collect()
}

#[test]
fn every_item_runs_once_whatever_the_scheduler_does() {
    for workers in every_kind_of_pool() {
        let mut counts = vec![0; 1000];
        for _ in 0..20 {
            workers.for_each_chunk(&mut counts, 70, |_, chunk| workers.for_each_mut(chunk, |_, count| *count += 1));
        }
        assert!(counts.iter().all(|&count| count == 20));
    }
}

#[test]
fn items_that_run_meanwhile_run_once_beside_the_callers_loops_and_outlive_no_panic() {
    for workers in every_kind_of_pool() {
        let (runs, mut counts) = (Vec::from_iter((0..50).map(|_| Mutex::new(0))), vec![0; 1000]);
        let run = |count: &Mutex<u32>| *lock(count) += 1;
        for _ in 0..20 {
            workers.meanwhile(&runs, run, |left| {
                workers.for_each_mut(&mut counts, |_, count| *count += 1);
                left.take(10).for_each(run);
            });
        }
        assert!(runs.iter().all(|count| *lock(count) == 20) && counts.iter().all(|&count| count == 20));
        assert!(catch_unwind(AssertUnwindSafe(|| workers.meanwhile(&runs, run, |_| panic!("on purpose")))).is_err());
        let after: Vec<u32> = runs.iter().map(|count| *lock(count)).collect();
        workers.meanwhile(&runs, run, |_| {});
        assert!(runs.iter().zip(after).all(|(count, after)| *lock(count) == after + 1));
    }
}

#[test]
fn dealing_is_a_stable_sort_on_any_number_of_threads() {
    const PILES: u32 = 7;
    let (rng, count) = (&mut crate::testing::Rng::new(1), if cfg!(miri) { 10 } else { 3000 });
    let mut item = |number| (rng.below(PILES as usize + 1) as u32, rng.below(3), number);
    let parts: Vec<Vec<_>> = (0..9).map(|part| (0..count * (part % 3)).map(|it| item((part, it))).collect()).collect();
    let mut sorted: Vec<_> = parts.iter().flatten().filter(|it| it.0 < PILES).flat_map(|&it| vec![it; it.1]).collect();
    sorted.sort_by_key(|item| item.0);
    let start = |pile: u32| sorted.partition_point(|item| item.0 < pile);
    for workers in every_kind_of_pool() {
        let (piles, mut out) =
            ((0..PILES).map(|pile| start(pile)..start(pile + 1)), vec![Default::default(); sorted.len()]);
        let write = |&item: &_, (), slots: &mut [_]| slots.fill(item);
        Dealer::default().deal(&workers, &parts, (piles, &mut out), (|item| (item.0, ()), |item| item.1), write);
        assert_eq!(out, sorted);
    }
}

#[test]
fn a_panic_reaches_the_caller_and_the_workers_go_on() {
    for workers in every_kind_of_pool() {
        assert!(catch_unwind(AssertUnwindSafe(|| workers.for_each(100, |item| assert_ne!(item, 99)))).is_err());
        let (mut items, mut sums) = (vec![1; 10], Vec::<u32>::new());
        let add = |own: &[u32], items: Window<u32>, sum: &mut u32| *sum = own.iter().map(|&i| i * items[i]).sum();
        assert_eq!(workers.for_each_selection(&mut items, &[1, 4, 5, 9], 3, &mut sums, add), [10, 9]);
    }
}
