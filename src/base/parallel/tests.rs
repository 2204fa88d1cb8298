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
fn a_panic_reaches_the_caller_and_the_workers_go_on() {
    for workers in every_kind_of_pool() {
        assert!(catch_unwind(AssertUnwindSafe(|| workers.for_each(100, |item| assert_ne!(item, 99)))).is_err());
        let (mut items, mut sums) = (vec![1; 10], Vec::<u32>::new());
        let add = |own: &[u32], items: Window<u32>, sum: &mut u32| *sum = own.iter().map(|&i| i * items[i]).sum();
        assert_eq!(workers.for_each_selection(&mut items, &[1, 4, 5, 9], 3, &mut sums, add), [10, 9]);
    }
}
