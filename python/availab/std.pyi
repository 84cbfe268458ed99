# python/tools/write_stubs.py writes this file.
from typing import Any

import availab

class auctions:
    @staticmethod
    def second_price() -> Any:
        """A second-price (Vickrey) auction at each provider. The highest bidder wins, and pays the second
        highest bid or the provider's reserve price, whichever is more. With the same seed, it gives exactly the
        result of `mechanism: "second_price"`. """

    @staticmethod
    def double_auction(k: Any) -> Any:
        """A k-double auction over all bids and offers. It pairs the highest bids with the lowest reserve
        prices, for as long as the bid covers the reserve price. Every winner pays the same price. With `k` = 0
        that is the lowest price that clears the market, with `k` = 1 it is the highest, and other values lie in
        between. """

    @staticmethod
    def posted_price(price: Any) -> Any:
        """Sells at one fixed `price` for each step of CPU time. Users who bid at least that much are served in
        random order. A provider sells only if its reserve price is no higher than that price. """

class breakdown:
    @staticmethod
    def causes(t: Any) -> availab.Table:
        """A table of the causes of failure, with the most common first. Each `cause` has its number of
        `failures` and of `hosts`, its time `down`, its `mttr`, and its shares of all failures (`failure_share`)
        and downtime (`down_share`). """

    @staticmethod
    def groups(t: Any, attribute: Any) -> Any:
        """Groups the hosts by the value of an attribute, and tests whether the groups fail at different rates.
        It returns the `attribute`, the `groups` as rows of `summary`, and a `p_value`, which is `()` if the
        groups cannot be compared. The test is `group_test`, or the log-rank test for a life table. Hosts
        without a value are left out. """

    @staticmethod
    def report(t: Any, options: Any = ..., *, most_groups: Any = ..., significance: Any = ..., **more: Any) -> Any:
        """Writes the report's section on causes and groups. It returns the `causes`, the `groups` of each
        attribute, and `differs`. That is the attribute whose groups differ with the smallest p-value, or `()`
        if none differ. """

class bursts:
    @staticmethod
    def usual_gap(t: Any) -> Any:
        """The default for the longest gap between two failures of one burst, in seconds. It is five minutes, or
        less if failures are so frequent that many would fall that close by chance. """

    @staticmethod
    def time_grid(t: Any) -> Any:
        """The resolution of the failure times in seconds, such as the time between probes, or a day for a log
        of dates. It is `()` if the times are not rounded. It is at most a day, because failures that are whole
        weeks apart come from a schedule and not from rounding. """

    @staticmethod
    def largest(t: Any, within: Any) -> availab.Table:
        """A table of the bursts, with the largest first. A burst is two or more failures with at most `within`
        seconds between one and the next. Each row has the burst's `start` and its number of `failures`. """

    @staticmethod
    def measures(t: Any, within: Any) -> Any:
        """Three measures of correlated failures. `together` is the share of failures that are at most `within`
        seconds from another. `largest` is the size of the largest burst, and `most_down` is the most hosts that
        were down at once. """

    @staticmethod
    def test(t: Any, options: Any = ..., *, within: Any = ..., runs: Any = ..., stop_early: Any = ..., **more: Any) -> Any:
        """A permutation test for correlated failures. In its simulated null, each host keeps its own history,
        shifted by a random time. It returns the `observed` values of `measures`, a table of their values in the
        null (`control`), the `within` that was used, and whether failures are `correlated`. """

    @staticmethod
    def report(t: Any, options: Any = ..., *, within: Any = ..., least: Any = ..., runs: Any = ..., stop_early: Any = ..., **more: Any) -> Any:
        """Writes the report's section on correlated failures. It returns the result of `test`, or `()`. """

class chance:
    @staticmethod
    def p_value(observed: Any, simulated: Any, step: Any) -> Any:
        """The one-sided Monte Carlo p-value of an `observed` measure among its `simulated` values. With 39
        runs, a measure that exceeds them all gets 0.025. With fewer runs its rank cannot give so small a
        p-value. The measure then gets 0.025 if it lies above Student's prediction interval for the runs. `step`
        is the smallest amount by which two values can differ, such as 1 for a count. """

    @staticmethod
    def is_beyond(observed: Any, simulated: Any, step: Any) -> Any:
        """Whether `chance::p_value` is at most 0.025. At that level, two such tests together give a false alarm
        at most 5% of the time. """

    @staticmethod
    def is_far_beyond(observed: Any, simulated: Any, step: Any) -> Any:
        """Whether a measure lies so far above a few `simulated` values that more runs would hardly reach it. It
        must be three times as far from their mean as the end of Student's 95% prediction interval. """

    @staticmethod
    def is_settled(observed: Any, simulated: Any, step: Any) -> Any:
        """Whether more runs could hardly change the verdict. That is so if the measure `is_far_beyond` the runs
        so far, or if two of them reach it, since even 39 runs would then give a p-value above 0.05. """

    @staticmethod
    def simulate(runs: Any, draw: Any, is_enough: Any) -> availab.Table:
        """A table with a row for each of `runs` calls of the closure `draw`. `is_enough` is `()` or a closure.
        It gets the table of the first four runs, and if it returns true, no more are made. """

class common:
    @staticmethod
    def file_name(path: Any) -> Any:
        """The last part of a path, for a title. """

    @staticmethod
    def known(values: Any) -> Any:
        """The values that are neither missing nor infinite. """

    @staticmethod
    def if_any(values: Any, summary: Any) -> Any:
        """Calls `summary` on the values and returns its result. Returns `()` if there are no values. """

    @staticmethod
    def middle(items: Any) -> Any:
        """The middle item, or the earlier of the two in the middle. """

    @staticmethod
    def joined(sentences: Any) -> Any:
        """Joins sentences into one paragraph. """

    @staticmethod
    def in_unit(columns: Any, unit: Any) -> Any:
        """A map that gives several columns one unit, for the option `units` of `table`. """

    @staticmethod
    def ranked(topic: Any) -> Any:
        """The options of `finding` for a conclusion on a `topic` of the `analyze` report. They hold its rank.
        Actions come first, then availability, then other results, and last the tests that found nothing. """

class comparing:
    @staticmethod
    def dependence(series: Any, shuffles: Any) -> Any:
        """Estimates the Hurst exponent of a series, as the mean of five estimators (`hurst`). For a permutation
        test, it also returns the mean (`shuffled`) and the `range` of that estimate over shuffled copies. If
        the series is too short or too regular, all three are `()`, and `note` says why. """

    @staticmethod
    def measures(source: Any, options: Any = ..., *, within: Any = ..., shuffles: Any = ..., **more: Any) -> Any:
        """Returns the measures by which traces are compared. A measure is `()` if it cannot be computed from
        the source. """

    @staticmethod
    def labels() -> Any:
        """Returns the label and the unit of each of the `measures`, for use in reports. """

    @staticmethod
    def formatted(measure: Any, x: Any) -> Any:
        """Formats the value of one of the `measures` as text. """

    @staticmethod
    def compare_traces(a: Any, b: Any, options: Any = ..., *, within: Any = ..., shuffles: Any = ..., lags: Any = ..., names: Any = ..., **more: Any) -> availab.Table:
        """Shows the `measures` of trace `a` beside those of `b`, which is a trace or an array of traces. It
        also draws the autocorrelation and the distribution of their gaps. It returns a table with a row for
        each trace. A vector of failure times can take the place of a trace. """

    @staticmethod
    def show_gaps(series: Any, names: Any, lags: Any) -> Any:
        """Draws two figures for several series of gaps: their autocorrelation up to `lags`, and their
        complementary CDF. """

class effects:
    @staticmethod
    def adjusted(t: Any, options: Any = ..., *, most_groups: Any = ..., significance: Any = ..., misleading: Any = ..., **more: Any) -> Any:
        """Fits one Cox proportional hazards model with every attribute that divides the hosts into groups. The
        model's time scale is the calendar, so it compares hosts that were in service together. For a life table
        the time scale is age. """

    @staticmethod
    def report(t: Any, options: Any = ..., **more: Any) -> Any:
        """Writes the report's section on the effects of attributes, if the trace has any. It returns the
        `ratios` of `adjusted` and the attributes that `matter`, or `()`. """

class entropia:
    @staticmethod
    def speed_at(mhz: Any) -> Any:
        """Returns the operations per second of a dedicated host with this clock rate in MHz, which may be a
        number or a vector. """

    @staticmethod
    def clocks() -> Any:
        """Returns the clock rates of the 220 hosts in MHz. They are evenly spaced within the groups that the
        paper describes. """

    @staticmethod
    def timezone() -> Any:
        """Returns the time zone in which the grid's weekdays and weekends are defined. """

    @staticmethod
    def campaigns() -> Any:
        """Returns the paper's four periods of measurement, each as [from, to]. """

    @staticmethod
    def grid(options: Any = ..., *, shape: Any = ..., seed: Any = ..., **more: Any) -> availab.WorkTrace:
        """Generates a work trace of the 220 hosts over the four periods of measurement. """

    @staticmethod
    def raw_samples(options: Any = ..., *, hosts: Any = ..., samples: Any = ..., seed: Any = ..., **more: Any) -> availab.Table:
        """Generates raw samples for `work_trace`, taken every 10 s by tasks that last ten minutes. They have
        all three kinds of gap. The column `planted` gives the true kind of the gap before each sample: 0 for
        none, 1 for a dispatch delay, 2 for no CPU time, and 3 for a host that is down. """

    class method:
        @staticmethod
        def read_either(path: Any, options: Any = ..., **more: Any) -> Any:
            """Reads a file as samples of work if it has a column of operations, and otherwise as a trace. """

        @staticmethod
        def describe_grid(source: Any, options: Any = ..., *, speed: Any = ..., reference: Any = ..., **more: Any) -> Any:
            """Prepares a work trace for the other steps. In an ordinary trace, hosts work at full speed while they
            are up. It returns the `work`, a row for each of the `hosts` that was observed, and the `reference`
            speed. """

        @staticmethod
        def classify_gaps(work: Any) -> Any:
            """Summarises the gaps in a work trace's samples. It returns a row for each of the `kinds` of gap, and
            the lengths of the `short` gaps between tasks. """

        @staticmethod
        def split_week(grid: Any, options: Any = ..., *, timezone: Any = ..., whole: Any = ..., **more: Any) -> Any:
            """Splits the work into weekdays and weekends. It returns these `parts`, each with its `name`, `work`
            and `pool`. If the week cannot be split, there is one part, and `why_whole` says what is missing: "no
            dates", "weekdays" or "weekends". """

        @staticmethod
        def measure_availability(parts: Any) -> Any:
            """Returns a row for each part of the week. It describes the uptimes (`intervals`), and the shares of
            time that hosts are `down`, give no CPU time (`idle`), or run `near_full` speed. """

        @staticmethod
        def by_hour(grid: Any, options: Any = ..., **more: Any) -> Any:
            """Returns the share of full speed that was delivered in each hour of the day. It is `()` unless the
            trace has dates and covers two days. """

        @staticmethod
        def best_sizes(grid: Any, parts: Any, costs: Any) -> Any:
            """Finds the best task `size` by the formula, for each part of the week. Sizes from `low` to `high` give
            at least 99% as much useful work. `nodes` is the number of dedicated nodes that would do the same work.
            `replay_size` and `replay_nodes` are the same results from a replay of tasks. """

        @staticmethod
        def size_curves(grid: Any, parts: Any, best: Any, options: Any = ..., **more: Any) -> Any:
            """Returns the share of tasks `failing`, the `work_rate` and the equivalent dedicated `nodes`, for each
            part of the week and over a range of task sizes. The range includes the `best` sizes. The options are
            the costs, and further `sizes` that the range must include. """

        @staticmethod
        def replay_sizes(grid: Any, parts: Any, options: Any = ..., **more: Any) -> Any:
            """Returns the equivalent dedicated nodes for each part of the week and each of the `sizes`. They are
            computed by the `formula`, and by replaying tasks with `timeouts` and with `restarts`. The other options
            are the costs. """

        @staticmethod
        def cumulative_power(grid: Any) -> Any:
            """Returns the `curve` of `volatile::cumulative_power`, and the shares of the work done by the most and
            the least productive 30% of the hosts. It is `()` for fewer than five hosts. """

        @staticmethod
        def slow_hosts(grid: Any, parts: Any, options: Any = ..., **more: Any) -> Any:
            """Returns the equivalent dedicated nodes per host at each of the `sizes`, for all hosts and for the
            slowest `share` of them. Each set is compared with nodes of its own mean speed. It is `()` if the speeds
            do not differ. The other options are the costs. """

        @staticmethod
        def equation_limits(grid: Any, parts: Any, printed: Any, costs: Any) -> Any:
            """Checks the `printed` results of `published::results` against Equation 1, for weekdays and weekends.
            It returns the most that the longer of the paper's two tasks can gain over the shorter, and the mean
            uptime that the paper's best size would need. """

        @staticmethod
        def figures_for_claims(grid: Any, availability: Any, best: Any, power: Any, limits: Any) -> Any:
            """Returns our figures for the paper's claims, under their keys in the module `published`. """

    class published:
        @staticmethod
        def results() -> Any:
            """Returns the paper's results for `weekdays` and `weekends`. They are the mean uptime (`mean_interval`,
            Figure 4), the shares of time with no CPU (`idle`) and `near_full` speed (Figure 3), the `best_size` of
            a task (Figure 6), and the equivalent dedicated `nodes` for tasks of two sizes (Figure 7). `operations`
            holds those two sizes, which the paper calls 2 and 5 hours. """

        @staticmethod
        def claims() -> Any:
            """Returns the paper's claims, for `claims`. We chose the tolerances. """

    class report:
        @staticmethod
        def title(input: Any) -> Any:
            """Sets the title of the report from the name of its input. """

        @staticmethod
        def overview(grid: Any, is_generated: Any) -> Any:
            """Cites the paper, says whether the data are real or generated, and describes the hosts of
            `method::describe_grid`. """

        @staticmethod
        def gaps(found: Any, overhead: Any, is_generated: Any) -> Any:
            """Shows the gaps in the samples from `method::classify_gaps`, and checks the assumed `overhead` against
            them. """

        @staticmethod
        def parts_of_week(grid: Any, week: Any, rows: Any) -> Any:
            """Shows the availability in each part of `method::split_week`, from the rows of
            `method::measure_availability`. """

        @staticmethod
        def hours_of_day(rows: Any) -> Any:
            """Draws the daily pattern of work, from the rows of `method::by_hour`. """

        @staticmethod
        def size_curves(grid: Any, points: Any, overhead: Any) -> Any:
            """Draws how failures and useful work depend on the task size, from `method::size_curves`. """

        @staticmethod
        def best_sizes(grid: Any, rows: Any, availability: Any, is_generated: Any) -> Any:
            """Shows the best task sizes from `method::best_sizes`, and says when the data are too short to trust
            them. """

        @staticmethod
        def replays(rows: Any) -> Any:
            """Compares the paper's formula with a replay of tasks, from the rows of `method::replay_sizes`. """

        @staticmethod
        def power(grid: Any, found: Any, is_generated: Any = ...) -> Any:
            """Shows how the work is divided among the hosts, from `method::cumulative_power`. """

        @staticmethod
        def slow_hosts(points: Any) -> Any:
            """Compares the slowest hosts with all hosts, from the curves of `method::slow_hosts`. """

        @staticmethod
        def limits(rows: Any, overhead: Any) -> Any:
            """Checks the paper's results against its own formula, from the rows of `method::equation_limits`. """

class failures:
    @staticmethod
    def gaps(source: Any, within: Any = ...) -> Any:
        """Returns the times between failures, over all hosts together. A failure at most `within` seconds after
        another counts as simultaneous with it, and is moved to the start of their group. The gaps therefore add
        up to the time from the first failure to the last group. """

    @staticmethod
    def sets(source: Any, options: Any = ..., *, within: Any = ..., basic_value: Any = ..., **more: Any) -> Any:
        """Returns the values to which a failure model is fitted. `zero_runs` holds the number of gaps in each
        run of zero gaps, and `positive_runs` the number in each run of positive gaps. `multiples` holds each
        positive gap as a multiple of a time step, the `basic_value`. Minh and Pierre call these Z, P, V and B.
        """

    @staticmethod
    def fit_counts(counts: Any, options: Any = ..., *, family: Any = ..., least: Any = ..., name: Any = ..., zeros_as: Any = ..., **more: Any) -> availab.Distribution:
        """Fits a `count_distribution` to whole numbers of at least 1. Its tail, the values above 2, is fitted
        by maximum likelihood for rounded values. If the tail has too few values or cannot be fitted, the
        observed values are used instead, with a warning. """

    @staticmethod
    def fit_model(source: Any, options: Any = ..., *, within: Any = ..., basic_value: Any = ..., family: Any = ..., least: Any = ..., zeros_as: Any = ..., **more: Any) -> Any:
        """Fits a `failure_model` to a source, or to its `sets`. It takes the options of `sets`, and the options
        `family`, `least` and `zeros_as` of `fit_counts`. """

    @staticmethod
    def synthetic_trace(t: Any, model: Any, options: Any = ..., *, within: Any = ..., jitter: Any = ..., name: Any = ..., seed: Any = ..., **more: Any) -> availab.Trace:
        """Generates a synthetic trace whose failure times come from `model`. It covers the same period as `t`,
        and has as many hosts as `t` observed on average. Its repair times are drawn from those of `t`. Hosts
        that fail together also recover together as often as they do in `t`. """

class fitting:
    @staticmethod
    def uptimes_to_fit(t: Any, options: Any = ..., *, unseen_starts: Any = ..., least: Any = ..., **more: Any) -> Any:
        """Prepares a trace's uptimes for a fit. An uptime has an unseen start if it was already running when
        its host was first observed. The result has the `uptimes`, the treatment of `unseen_starts` that suits
        the log, and a text that says `why`. A host whose entry into service is known starts as new. """

    @staticmethod
    def rank_distributions(lengths: Any, options: Any = ..., *, noun: Any = ..., least: Any = ..., poor: Any = ..., resolution: Any = ..., families: Any = ..., span: Any = ..., independent: Any = ..., **more: Any) -> availab.Table:
        """Fits several families of distributions to `lengths` and ranks them by AIC. It shows the ranking, the
        survival curves and the hazard, and says how well the best one fits. It returns the table of `fit_all`,
        or `()` if nothing can be fitted. The table that is shown leaves out any mean that is over 100 times the
        longest length. """

class fleet:
    @staticmethod
    def measures(t: Any, chosen: Any) -> Any:
        """Five measures of a trace that plans depend on. `repeat` is the share of repeat failures, and
        `correlated` is the share of failures that are close in time to another. `spread` is the coefficient of
        variation of the failures per host. `spares` and `goodput` are those of a large job. The second argument
        is the result of `settings`. """

    @staticmethod
    def settings(t: Any, options: Any = ..., *, relapse: Any = ..., within: Any = ..., nodes: Any = ..., cost: Any = ..., restart: Any = ..., every: Any = ..., cover: Any = ..., **more: Any) -> Any:
        """Chooses the settings for measuring a trace and its synthetic traces. Any that you give as options are
        kept. """

    @staticmethod
    def check(model: Any, t: Any, options: Any = ..., **more: Any) -> availab.Table:
        """Compares a trace with synthetic traces from a model. Each of the `measures` gets a row with its value
        in the `trace` and its `median` over the synthetic traces. `low` and `high` bound the central 95% of the
        synthetic values, and `inside` says whether the trace's value lies between them. """

    @staticmethod
    def backtest(t: Any, options: Any = ..., *, fitted: Any = ..., horizon: Any = ..., fit: Any = ..., **more: Any) -> availab.Table:
        """Backtests the forecasts. It fits a model to the first part of a trace, and forecasts each later
        period from the trace up to that period. Each period gets a row with its `start`, its `failures`, and
        the forecast's `expected`, `low` and `high`. """

class jobs:
    @staticmethod
    def losses(jobs: Any, from_: Any, to: Any) -> Any:
        """What node failures cost the jobs of a period. `jobs` is how many ran, and `killed` how many of them a
        node failure ended. The killed jobs had run for `killed_node_hours` and `killed_gpu_hours`, which is the
        `killed_share` of the node time of all jobs. A job's whole time counts in the period in which it ended,
        or was last seen running. `killed_gpu_hours` is `()` if no job has GPUs, and `killed_share` is `()` if
        no job's time counts. The column `killed` of `link_outages` says which jobs were killed. Without that
        column, the job's state does. """

    @staticmethod
    def report(jobs: Any, t: Any, options: Any = ..., *, from_: Any = ..., to: Any = ..., significance: Any = ..., within: Any = ..., **more: Any) -> Any:
        """Writes a report's section on one period, from the jobs of `read_jobs` and the trace of the same
        cluster. It returns the fields of `losses` and three more. `suspects` comes from `suspect_hosts` and
        `by_size` from `mttf_by_size`, and both use all jobs up to the period's end. `without_outage` counts the
        killed jobs for which the trace has no outage. """

class lemons:
    @staticmethod
    def repeat_window(t: Any) -> Any:
        """The default for how soon after a repair a failure counts as a repeat failure, in seconds. It is a
        day, or a twentieth of the mean time to failure if that is less. """

    @staticmethod
    def screen(t: Any, options: Any = ..., *, relapse: Any = ..., by: Any = ..., false_discoveries: Any = ..., runs: Any = ..., stop_early: Any = ..., **more: Any) -> Any:
        """Looks for lemons with `outlier_hosts`, and checks the result against simulated fleets of identical
        hosts. It returns the `hosts` that were flagged, and whether they are `beyond_chance` and so count as
        lemons. It also returns the number of repeat failures (`relapses`), the result of `second_half`, and the
        table of `by_chance` (`simulated`) if simulations were needed. """

    @staticmethod
    def second_half(t: Any, options: Any = ..., **more: Any) -> Any:
        """Tests whether the hosts that failed most in the first half of the trace kept failing in the second.
        It follows the hosts that were flagged in the first half (`were_lemons`), or the worst 5% if none were.
        It returns those `hosts`, their later `failures`, the failures `expected` of average hosts, and a
        `p_value`. It returns `()` if either half has nothing to compare. The p-value allows for repeat failures
        and correlated failures, and is never below 0.025. """

    @staticmethod
    def by_chance(t: Any, options: Any = ..., runs: Any = ..., *, relapse: Any = ..., by: Any = ..., false_discoveries: Any = ..., **more: Any) -> availab.Table:
        """The simulated null for lemons. It runs `outlier_hosts` with these options on `runs` synthetic fleets
        in which peers are identical. Each fleet gets a row. `named` is the number of hosts flagged, and
        `least_p` is the smallest p-value. `later_excess` is how far the worst hosts of the first half exceed
        their expected failures in the second, in standard deviations. Uptimes follow a distribution fitted to
        the trace, because a falling hazard alone makes some hosts look bad. """

    @staticmethod
    def report(t: Any, options: Any = ..., *, relapse: Any = ..., by: Any = ..., false_discoveries: Any = ..., least: Any = ..., runs: Any = ..., stop_early: Any = ..., **more: Any) -> Any:
        """Writes the report's section on lemons. It returns the `hosts`, `beyond_chance`, `relapses` and
        `second_half` of `screen`. """

class lifetimes:
    @staticmethod
    def report(t: Any) -> Any:
        """Writes the report's section on lifetimes. It returns the number of `units`, how many `failed`, and
        their total time in `service`. It also returns the table `ages`, with the `age` by which each `share` of
        the units has failed according to the Kaplan-Meier curve. """

    @staticmethod
    def show_groups(t: Any, attribute: Any) -> Any:
        """Groups the units by the value of an attribute, and shows the Kaplan-Meier curves of the eight largest
        groups. """

class market:
    class method:
        @staticmethod
        def set_up(options: Any = ..., *, users_each: Any = ..., most_jobs: Any = ..., runs: Any = ..., steps: Any = ..., groups: Any = ..., budget: Any = ..., period: Any = ..., valuation: Any = ..., bid: Any = ..., price: Any = ..., reserve: Any = ..., departure: Any = ..., **more: Any) -> Any:
            """Sets up a market: the `rules` that every case shares, and a seed for each run. Because the seeds are
            shared, every change of rule is tried on the same jobs and the same churn (common random numbers). """

        @staticmethod
        def exponential_churn(rate: Any) -> Any:
            """Churn in which uptimes and downtimes are exponentially distributed, with a mean of 1 / rate steps.
            """

        @staticmethod
        def pareto_churn(shape: Any) -> Any:
            """Churn in which uptimes follow a Pareto distribution with this shape and a minimum of 300 steps.
            Downtimes are uniform from 10 to 190 steps. """

        @staticmethod
        def published_churn(options: Any = ..., *, rates: Any = ..., shapes: Any = ..., sizes: Any = ..., **more: Any) -> Any:
            """The paper's kinds of churn. `sweep` has one for each of the options `rates` and `shapes`, and `main`
            has those for the middle rate and the middle shape. `usual` names the one that later experiments use,
            and `sizes` has the numbers of providers to simulate. """

        @staticmethod
        def churn_of_trace(trace: Any, options: Any = ..., *, step: Any = ..., steps: Any = ..., sizes: Any = ..., **more: Any) -> Any:
            """Like `published_churn`, but for providers that follow a trace. If the trace has a mean uptime and a
            mean downtime, `main` also has exponential churn with those means, for comparison. """

        @staticmethod
        def simulate(market: Any, churn: Any, providers: Any, changes: Any) -> Any:
            """Simulates one case, and returns its `churn`, its `providers`, and the `runs` of `simulate_market`.
            The `changes` override the rules. A case with over 1,000 providers gets a quarter of the runs. """

        @staticmethod
        def sweep_churn(market: Any, churns: Any, providers: Any) -> Any:
            """Simulates a case for each of the `churns`. Each has its `totals`, and in `departed` the cumulative
            number of departures over time. """

        @staticmethod
        def main_cases(market: Any, churn: Any, known: Any = ...) -> Any:
            """Simulates a case for each number of providers and each main kind of churn. Each has its `totals`, and
            curves over time of `participation`, `revenue` and the groups' `shares` of the CPU. `richest_queue_left`
            is the share of the richest group's jobs that are still queued at the end of each run. A case that is
            among the `known` ones is not simulated again. """

        @staticmethod
        def try_valuations(market: Any, usual: Any) -> Any:
            """A row for the `usual` case and for each preset valuation: the groups' shares of the CPU in the first
            and the last fifth of the steps, and the mean price. """

        @staticmethod
        def light_load(market: Any, churns: Any, providers: Any, options: Any = ..., *, most_jobs: Any = ..., **more: Any) -> Any:
            """Simulates a case for each of the `churns`, in which users start with only 1 to `most_jobs` (15) jobs.
            Each has the groups' `shares` of the CPU. `emptied` is the mean step at which each group's queue falls
            to 5% of its initial length, or `()` if it did not in some run. """

        @staticmethod
        def usual_changes(market: Any, usual: Any) -> Any:
            """Four changes of rule for `try_changes`, by name. """

        @staticmethod
        def try_changes(market: Any, usual: Any, changes: Any) -> Any:
            """Estimates the effect of each of the `changes` on a case, from paired runs. `changes` maps names to
            options of `simulate_market`. For `revenue`, `completed` and `failures`, a row has the `change` as a
            share of the case's mean, and the `margin` (half the width) of its 95% confidence interval. A measure
            that was zero before the change has `()`. """

        @staticmethod
        def figures_for_claims(sweep: Any, cases: Any, usual: Any) -> Any:
            """Our figures for the paper's claims, by their keys in the module `published`. For a claim that one
            case exceeds another, the figure is the share of paired runs in which it does. """

    class published:
        @staticmethod
        def claims() -> Any:
            """The paper's claims, for `claims`. The tolerances are ours. A claim gets a verdict only under the
            paper's settings. These include the study's parameters, the `rate` and `shape` of the main cases, and
            the `providers` of the sweeps. """

    class report:
        @staticmethod
        def title(input: Any) -> Any:
            """Sets the report's title from the name of its input. """

        @staticmethod
        def introduction(market: Any, generated: Any) -> Any:
            """Cites the paper, says whether the data are real or generated, and describes the market. """

        @staticmethod
        def trace_of_providers(churn: Any) -> Any:
            """Describes how the hosts of a trace became providers, from `method::churn_of_trace`. """

        @staticmethod
        def sweep(cases: Any, market: Any) -> Any:
            """Shows how the amount of churn affects departures and job failures, from `method::sweep_churn`. """

        @staticmethod
        def over_time(cases: Any, market: Any) -> Any:
            """Shows participation, revenue and each budget group's share of the CPU over time, from
            `method::main_cases`. """

        @staticmethod
        def valuations(rows: Any, usual: Any, market: Any) -> Any:
            """Shows how the valuation affects each budget group's share of the CPU, from `method::try_valuations`.
            """

        @staticmethod
        def handover(cases: Any, usual: Any, market: Any) -> Any:
            """Shows when each budget group runs out of jobs under a light load, from `method::light_load`. """

        @staticmethod
        def effects(rows: Any, usual: Any) -> Any:
            """Shows the effect of each change of rule, from `method::try_changes`. The record "rule_changes" has
            the effects as shares, with the bounds of their confidence intervals. The record "what_if" has them as
            text. """

class multisite:
    @staticmethod
    def model(name: Any) -> Any:
        """Returns the published model of one system, "MSI1" to "MSI5", for use with `generate_failures`. """

    @staticmethod
    def systems() -> availab.Table:
        """Returns what the paper measured on its five systems (Tables 1 to 4, 11 and 12), with a row for each
        system. Columns that start with `model_` describe the failures that the authors generated. The paper
        does not print the number of `failures`. It is estimated from the length of the trace, the share of
        simultaneous failures and the mean time between failures. """

    @staticmethod
    def other_systems() -> availab.Table:
        """Returns the paper's Table 13, which describes fourteen other systems. It gives their share of
        simultaneous failures (`failure_share`), Hurst exponent (`hurst`) and time step (`basic_value`). """

    class method:
        @staticmethod
        def gaps_of(trace: Any, options: Any = ..., *, within: Any = ..., **more: Any) -> Any:
            """Returns the gaps of a trace. With the option `within`, gaps up to that length count as zero. """

        @staticmethod
        def simultaneous(trace: Any, options: Any = ..., *, tolerances: Any = ..., **more: Any) -> Any:
            """Measures `simultaneity` at each of the `tolerances`. Each row also has the share of failures that
            would be simultaneous `by_chance`, if failures were independent. """

        @staticmethod
        def dependence(gaps: Any, options: Any = ..., *, shuffles: Any = ..., **more: Any) -> Any:
            """Returns five `estimates` of the Hurst exponent of the gaps, and the same estimates for the `shuffled`
            gaps. If the exponent cannot be estimated, `fault` says why. """

        @staticmethod
        def positive_gaps(gaps: Any, options: Any = ..., *, least: Any = ..., **more: Any) -> Any:
            """Returns the positive gaps as `values`, with their `basic_value` and the `fits` of five families of
            distributions. The option `least` is the smallest number of gaps to fit (10). """

        @staticmethod
        def find_sets(trace: Any, options: Any = ..., **more: Any) -> Any:
            """Returns the values that the model is fitted to, which the paper calls Z, P and V. See
            `failures::sets` for their meaning and for the options. """

        @staticmethod
        def try_tails(sets: Any, options: Any = ..., *, least: Any = ..., resamples: Any = ..., **more: Any) -> Any:
            """Fits five families of distributions to the tail of each set, and returns a row for each fit. The tail
            is the values of 3 or more, minus 3. """

        @staticmethod
        def fit_model(sets: Any, options: Any = ..., *, family: Any = ..., least: Any = ..., zeros_as: Any = ..., poor: Any = ..., **more: Any) -> Any:
            """Returns the fitted `model`, a `resampled` model that draws from the observed values, and how well
            each of the model's `parts` fits. """

        @staticmethod
        def run_model(model: Any, count: Any, options: Any = ..., *, runs: Any = ..., within: Any = ..., jitter: Any = ..., **more: Any) -> Any:
            """Runs a model many times, for `count` failures each. For each of the `comparing::measures`, it returns
            the `median` over the runs, and the range from `low` to `high` that holds 95% of them. A measure is `()`
            if no run has it. The parts of the model may be closures. """

        @staticmethod
        def check_models(trace: Any, models: Any, options: Any = ..., *, runs: Any = ..., within: Any = ..., jitter: Any = ..., shuffled: Any = ..., **more: Any) -> Any:
            """Runs several models for as many failures as the trace has. `models` maps names to models. It returns
            the `measures` that were checked, their values in the `trace`, and the `outcomes` of the models. In each
            outcome, `atypical` lists the measures for which the trace lies outside the range of 95% of the runs.
            """

        @staticmethod
        def synthetic_traces(trace: Any, models: Any, options: Any = ..., **more: Any) -> Any:
            """Generates a synthetic `trace` from each of several models, and returns each with its `name`. They
            cover the same period as the real trace. The options are `within` and `jitter`. """

        @staticmethod
        def example_gaps(systems: Any, options: Any = ..., *, within: Any = ..., jitter: Any = ..., **more: Any) -> Any:
            """Returns the gaps of one run of each system's model. The options are `within` and `jitter`. """

        @staticmethod
        def hurst_at_two_scales(systems: Any, options: Any = ..., *, shuffles: Any = ..., **more: Any) -> Any:
            """Estimates each model's Hurst exponent for single gaps and for sums of 1,024 gaps, before and after
            shuffling. With long-range dependence, the sums still exceed their shuffled value. With short-range
            dependence, they do not. """

        @staticmethod
        def strike_hosts(system: Any, options: Any = ..., *, span: Any = ..., repair: Any = ..., **more: Any) -> Any:
            """Generates two traces for a system. In the `correlated` one, failures from the system's model are
            assigned to its hosts. In the `independent` one, hosts fail independently at the same rate. """

        @staticmethod
        def figures_of_models(systems: Any, outcomes: Any) -> Any:
            """Returns our figures for the five models. The paper prints one run to two digits, so its figure agrees
            if it could have come from one of our runs. """

        @staticmethod
        def figures_of_trace(trace: Any, system: Any, options: Any = ..., *, shuffles: Any = ..., **more: Any) -> Any:
            """Returns our figures for one of the paper's traces. `system` comes from `published::dataset`. The
            option is `shuffles`. """

    class published:
        @staticmethod
        def systems() -> Any:
            """Returns the rows of `multisite::systems`, each with its `model` and with the results of the paper's
            run of that model (`of_model`). The paper prints the share of zero gaps only for the trace, so that
            value stands in for the model's. """

        @staticmethod
        def features() -> Any:
            """Returns the share of simultaneous failures, the Hurst exponent and the basic value of the five
            systems (Tables 2, 6 and 12) and of fourteen others (Table 13). """

        @staticmethod
        def dataset_names() -> Any:
            """Returns the names that the paper gives its traces. """

        @staticmethod
        def dataset(name: Any) -> Any:
            """Returns what the paper measured on the trace of that name. Only the five main systems have a
            `resolution`. The public copy of Grid'5000's trace begins before the part that the paper used, which
            starts at `from`. """

        @staticmethod
        def claims_of_models() -> Any:
            """Returns the paper's claims about the five models, for `claims`. Most tolerances come from the spread
            of our runs. """

        @staticmethod
        def claims_of_trace(system: Any) -> Any:
            """Returns the paper's claims about one `dataset`, for `claims`. We chose the tolerances. """

    class report:
        @staticmethod
        def title(input: Any) -> Any:
            """Sets the title of the report from the name of its input. """

        @staticmethod
        def introduction(input: Any) -> Any:
            """Cites the paper, says whether the failures are real or generated, and defines the terms of the
            report. """

        @staticmethod
        def published_models(systems: Any) -> Any:
            """Shows the distributions in the models of `published::systems`. """

        @staticmethod
        def published_runs(systems: Any, outcomes: Any, verdicts: Any) -> Any:
            """Compares the `outcomes` of `method::run_model` with the paper, and sums up the `verdicts` of
            `claims`. """

        @staticmethod
        def example_runs(systems: Any, gaps: Any, lags: Any) -> Any:
            """Draws the gaps from `method::example_gaps`, with their autocorrelations up to `lags`. """

        @staticmethod
        def scales(rows: Any) -> Any:
            """Shows whether the correlation is long-range, from the rows of `method::hurst_at_two_scales`. """

        @staticmethod
        def struck_hosts(struck: Any) -> Any:
            """Compares how many hosts are down at once in the two traces of `method::strike_hosts`. """

        @staticmethod
        def simultaneous(found: Any) -> Any:
            """Shows how many failures and recoveries are simultaneous, from the rows of `method::simultaneous`. """

        @staticmethod
        def dependence(found: Any, gaps: Any, lags: Any) -> Any:
            """Shows the Hurst estimates of `method::dependence`, and the autocorrelation of the gaps up to `lags`.
            """

        @staticmethod
        def positive_gaps(found: Any) -> Any:
            """Shows the basic value and the fitted distributions from `method::positive_gaps`. """

        @staticmethod
        def sets_and_tails(sets: Any, tails: Any, resamples: Any) -> Any:
            """Shows the most common values from `method::find_sets`, and the fits from `method::try_tails`. """

        @staticmethod
        def fitted_model(fitted: Any, sets: Any) -> Any:
            """Shows the model of `method::fit_model`, and compares it with the `sets` that it was fitted to. """

        @staticmethod
        def checks(checked: Any) -> Any:
            """Compares the trace with the runs from `method::check_models`. """

        @staticmethod
        def synthetic_traces(trace: Any, synthetic: Any, options: Any = ..., **more: Any) -> Any:
            """Compares the real trace with those of `method::synthetic_traces`. It takes the options of
            `comparing::compare_traces`. """

        @staticmethod
        def features(measures: Any, step: Any, printed: Any, dataset: Any) -> Any:
            """Lists the trace's `measures` and basic value above those of the paper's systems, from
            `published::features`. """

        @staticmethod
        def named_dataset(system: Any, verdicts: Any) -> Any:
            """Sums up the `verdicts` of `claims` for a trace that is the paper's `system`. """

class outlook:
    @staticmethod
    def model_of(t: Any, options: Any = ..., **more: Any) -> availab.FleetModel:
        """Fits a fleet model with `fit_fleet`. It returns `()` if the trace is too small for one. """

    @staticmethod
    def usual_horizon(t: Any) -> Any:
        """The default for how far ahead to forecast, in seconds. It is a week. It is a day or an hour if the
        trace is short, or if most hosts would fail within a week. """

    @staticmethod
    def report(t: Any, model: Any, options: Any = ..., *, horizon: Any = ..., rows: Any = ..., with_model: Any = ..., **more: Any) -> Any:
        """Writes the report's section with the forecast for a trace. The `model` may be `()`. It returns the
        `failures`, `interval` and `horizon` of `forecast` with the `hosts` most at risk, or `()`. """

    @staticmethod
    def show_model(model: Any) -> Any:
        """Shows the estimates of a fleet model, and the parts that were left out of it. """

class plan:
    class method:
        @staticmethod
        def require_failures(t: Any, least: Any) -> Any:
            """Throws unless each half of a log has at least so many failures. """

        @staticmethod
        def fleet(t: Any, hosts: Any) -> Any:
            """The `trace` to replay for a job that needs so many hosts. If the log never had that many, it is drawn
            from the log's fleet model, and `is_synthetic` is true. """

        @staticmethod
        def young(t: Any, nodes: Any, cost: Any) -> Any:
            """Young's checkpoint interval for the failure rate of the earlier half of a trace, in whole minutes.
            """

        @staticmethod
        def replays(t: Any, runs: Any) -> Any:
            """What all replays of a trace share: its 20 blocks, and for each run a seed and an order of the hosts.
            `runs` may be `()`, for 20 or fewer on a large trace. """

        @staticmethod
        def replay(setup: Any, job: Any) -> Any:
            """A job's accounts in each block, as means over the runs. The parts of `time` are shares of the block.
            `net` is the useful work in nodes, less the nodes that were held out of other work: the `spares` if some
            are set aside, and otherwise those on probation or in quarantine. With `more_down`, so many of the
            spares are down throughout. """

        @staticmethod
        def rules(t: Any, job: Any) -> Any:
            """The settings to try. Each `rule` is a key of the job, and has its `values`. """

        @staticmethod
        def changes(setup: Any, job: Any, tried: Any) -> Any:
            """For each rule, the other `value` that did best on the earlier half while all else stayed as it is. It
            has its gain on the `earlier` half, and its `gain` on the later half with the confidence interval from
            `low` to `high`. The largest gain comes first. """

        @staticmethod
        def together(setup: Any, job: Any, tried: Any, single: Any) -> Any:
            """The changes made one after another, since they affect each other. Each rule is chosen again given
            those before it, in the order of their gains on the earlier half. It gives the new `job`, the `rules`
            that changed, and the gain. """

        @staticmethod
        def extra_gain(setup: Any, job: Any, single: Any, together: Any) -> Any:
            """What the combination from `together` gains over the best of the `single` changes that has a clear
            gain, with that change's `rule`. It is `()` if there is no such change or no combination. """

        @staticmethod
        def speedups(setup: Any, job: Any) -> Any:
            """What it would gain to halve each of the times `restart`, `cost` and `detect`, with all else as it is.
            """

        @staticmethod
        def pools(setup: Any, today: Any, changed: Any) -> Any:
            """A table of what the `changed` job would gain over `today`'s with each number of `spares` set aside,
            on the `earlier` and the `later` half. """

        @staticmethod
        def outcome(setup: Any, job: Any) -> Any:
            """Where a job's time went in the later half, as shares, and how often it was interrupted in a second.
            """

    class report:
        @staticmethod
        def unit(worth: Any) -> Any:
            """What gains are counted in. """

        @staticmethod
        def valued(change: Any, worth: Any) -> Any:
            """A change as a result for programs, with its gain in the `unit`, and its `verdict`. """

        @staticmethod
        def limits(log: Any, fleet: Any, today: Any, outcome: Any) -> Any:
            """Warns of what makes the whole replay doubtful. """

        @staticmethod
        def changes(today: Any, single: Any, together: Any, speedups: Any, worth: Any) -> Any:
            """The section that ranks the changes, with the findings on what to change. `together` may have an
            `extra`, from `method::extra_gain`. """

        @staticmethod
        def time(outcomes: Any, together: Any) -> Any:
            """The section on where the job's time goes, today and with the best combination of changes. """

        @staticmethod
        def spares(today: Any, pools: Any, worth: Any) -> Any:
            """The section on how many spares to set aside. """

        @staticmethod
        def assumptions(fleet: Any, today: Any, is_young: Any, outcome: Any, replays: Any) -> Any:
            """The section on what the replay assumes. `is_young` says that today's checkpoint interval was not
            given, and comes from Young's formula. `outcome` is that of today's job. """

        @staticmethod
        def metrics(outcomes: Any, all_changes: Any) -> Any:
            """The figures for `--prometheus`. """

class planetlab:
    @staticmethod
    def levels() -> Any:
        """Returns the eleven required levels that the paper studies, least strict first: free `cpu` in GHz,
        free `memory` in GB, and `network` traffic in MB/s. """

    @staticmethod
    def joint_requirements() -> Any:
        """Returns the paper's three requirements on all resources at once: `low`, `medium` and `high`. """

    @staticmethod
    def nodes(options: Any = ..., *, hosts: Any = ..., span: Any = ..., seed: Any = ..., **more: Any) -> availab.Usage:
        """Generates usage of `cpu`, `memory` and `network`, probed every 15 s. """

    class method:
        @staticmethod
        def set_rules(u: Any, options: Any = ..., **more: Any) -> Any:
            """Returns the rules for when a node is eligible and when it is profiled: the options of `eligibility`
            and of `profiled`, and the `lapses` to tolerate, in probes. The paper's time windows are 20 and 120
            steps of 15 s. The defaults here are the same numbers of steps. """

        @staticmethod
        def requirements(u: Any, options: Any = ..., *, levels: Any = ..., joint: Any = ..., need: Any = ..., uses: Any = ..., units: Any = ..., **more: Any) -> Any:
            """Returns the plan of the study. It has the `resources` with their `levels`, the resources that measure
            usage (`uses`), a requirement for each level (`cases`), three `joint` requirements, and the `need` to
            select nodes for. """

        @staticmethod
        def rank_nodes(u: Any, need: Any, rules: Any, options: Any = ..., *, rank: Any = ..., **more: Any) -> Any:
            """Ranks all nodes with `select_nodes`, best first. The option `rank` is your own score for a node. """

        @staticmethod
        def try_ranking(u: Any, need: Any, rules: Any, options: Any = ..., *, rank: Any = ..., count: Any = ..., **more: Any) -> Any:
            """Backtests the ranking. It ranks the nodes at ten earlier times, using only what was known then, and
            measures how long the best stayed eligible. It returns a row for the paper's ranking, for your own, and
            for all eligible nodes. It returns `()` if there were never two nodes to choose from. """

        @staticmethod
        def replay_service(u: Any, need: Any, rules: Any) -> Any:
            """Replays a service with this `need` under each way of selecting its node, using
            `selection::migrations`. It returns `()` if the data are too short. """

        @staticmethod
        def find_periods(u: Any, plan: Any, rules: Any) -> Any:
            """Finds the eligibility periods for each case of the plan. Each case gains its `trace` of eligibility,
            the `periods` and `gaps` of all nodes together, and a row for each of the `nodes` that were ever
            eligible. For each step, `sizes` holds the number of eligible nodes, and `meet` the share of nodes whose
            sample meets the level. """

        @staticmethod
        def summarise_periods(cases: Any, rules: Any) -> Any:
            """Returns a row for each case, which summarises the number of eligible nodes, the periods, the gaps,
            and the nodes' median periods. """

        @staticmethod
        def contrast_nodes(cases: Any, rules: Any) -> Any:
            """Compares nodes with short and long periods, at the middle level of each resource. It divides each
            node's mean period by its mean gap. It returns the median of that ratio for the nodes whose mean period
            is `below` a threshold, and for those `above` it. """

        @staticmethod
        def residuals(cases: Any, rules: Any) -> Any:
            """Returns the mean residual life of the periods, with a row for each case. A row has the `mean` period
            and the time left at a random instant (`at_random`). For each of three `ages`, it has the share of
            periods that have `ended`, and the mean time `left` of the others. """

        @staticmethod
        def joint_requirements(u: Any, plan: Any, rules: Any) -> Any:
            """Returns a row for each joint requirement. `blame` says how often each resource alone kept a node from
            being eligible. There are no rows if the plan has only one resource. """

        @staticmethod
        def profiling(cases: Any, rules: Any) -> Any:
            """Measures the effect of profiling, with a row for each case. The `gain` is the paper's factor: the
            median of the nodes' median periods with profiling, divided by that without. `gain_same_nodes` compares
            only the nodes that were ever profiled. """

        @staticmethod
        def toleration(u: Any, cases: Any, rules: Any) -> Any:
            """Measures the effect of tolerating lapses, with a row for each case and length of lapse. A row has
            each node's median period (`medians`), the factor by which toleration lengthens it (`gains`), and the
            share of its periods' time in which it met the requirement (`goodness`). """

        @staticmethod
        def lost_probes(u: Any, cases: Any, rules: Any) -> Any:
            """Measures how much of the gain from profiling is due to lost probes. It returns `()` if they end few
            of the periods. """

        @staticmethod
        def plan_forecast(u: Any, plan: Any, options: Any = ..., *, period: Any = ..., ratios: Any = ..., confidences: Any = ..., **more: Any) -> Any:
            """Returns the settings of the predictor, for the steps below. Short data are divided between the
            history and the predictions to check, and `is_possible` says whether any predictions remain. """

        @staticmethod
        def predict(u: Any, resource: Any, forecast: Any, changes: Any) -> Any:
            """Calls `predict_capacity` with the settings from `plan_forecast`. `changes` holds further options for
            it. """

        @staticmethod
        def outlook(u: Any, forecast: Any, nodes: Any) -> Any:
            """Predicts what each of the `nodes` will have free in the next period, with 90% confidence and the
            calibrated rule. """

        @staticmethod
        def miss_rates(u: Any, forecast: Any) -> Any:
            """Measures how often the predictions of the `published` and the `calibrated` rule were too high. It
            returns a row for each resource and confidence level. """

        @staticmethod
        def try_windows(u: Any, forecast: Any) -> Any:
            """Measures the first resource's miss rates at 90% confidence, with other lengths of history,
            observation and prediction. """

        @staticmethod
        def compare_predictors(u: Any, forecast: Any, predictor: Any) -> Any:
            """Compares your `predictor` with the two built-in rules, on about 200,000 probes. A rule can avoid
            misses by predicting little, so each row has both the `miss_rate` and the share of the real capacity
            that was `promised`. """

        @staticmethod
        def repeat_on(sources: Any, plan: Any, rules: Any, forecast: Any, options: Any = ..., *, read: Any = ..., **more: Any) -> Any:
            """Repeats profiling, toleration and prediction on other data sets, with the same plan and rules. A
            source is a path, usage, or the options of `planetlab::nodes`. It returns a row for each of the
            `datasets`. Over all of them, it returns the ranges of the `profiling` results and of the `misses`, and
            the quartiles of the gain from `toleration`. """

        @staticmethod
        def figures_for_claims(measured: Any) -> Any:
            """Returns our figures for the paper's claims, under their keys in the module `published`. `measured`
            holds the results of `summarise_periods` as `pooled`, of `miss_rates` as `misses`, and of `residuals`,
            `profiling` and `toleration`. """

    class published:
        @staticmethod
        def requirements() -> Any:
            """Returns the required `levels` of each resource (Table II) and the three `joint` requirements (Table
            VIII). """

        @staticmethod
        def datasets() -> Any:
            """Returns the sizes of data sets 4 to 10, on which the paper validates its results (Table I). """

        @staticmethod
        def validation() -> Any:
            """Returns the paper's results on those data sets. For each of the `requirements`, it gives the range of
            the `gain` from profiling, and of how much `smaller` the set of nodes becomes (Table X). It also gives
            the quartiles of the `gains` from tolerating 30 s, and the median `goodness` (Table XII). `misses` gives
            the range of the miss rates for each confidence level in percent (Table XIV). """

        @staticmethod
        def claims() -> Any:
            """Returns the paper's claims, for `claims`. We chose the tolerances. Where the paper gives a range, the
            claim is its midpoint, and the tolerance is half its width. A single figure has a tolerance of 20%. The
            ranges of the miss rates are widened by one percentage point at each end. """

    class report:
        @staticmethod
        def title(input: Any) -> Any:
            """Sets the title of the report from the name of its input. """

        @staticmethod
        def introduction(u: Any, input: Any) -> Any:
            """Cites the paper, and says whether the usage `u` is real or generated. """

        @staticmethod
        def overview(u: Any, plan: Any, is_generated: Any) -> Any:
            """Describes the usage, and how the plan of `method::requirements` interprets each resource. """

        @staticmethod
        def best_nodes(ranked: Any, plan: Any, rules: Any, count: Any, has_own_rank: Any = ...) -> Any:
            """Lists the first `count` nodes of `method::rank_nodes`, and explains how they were chosen. """

        @staticmethod
        def ranking(tried: Any) -> Any:
            """Shows how long the nodes chosen in `method::try_ranking` stayed eligible. """

        @staticmethod
        def migrations(moves: Any, rules: Any) -> Any:
            """Shows how often a service would have moved, from `method::replay_service`. """

        @staticmethod
        def periods(cases: Any, rows: Any, rules: Any) -> Any:
            """Shows the eligibility periods from `method::find_periods`, with their rows from
            `method::summarise_periods`. """

        @staticmethod
        def contrasts(cases: Any, rows: Any) -> Any:
            """Plots each node's eligibility periods against its gaps, and shows the rows of
            `method::contrast_nodes`. """

        @staticmethod
        def residuals(rows: Any) -> Any:
            """Shows how much longer a period lasts once it has reached an age, from the rows of
            `method::residuals`. """

        @staticmethod
        def joint_requirements(rows: Any, plan: Any) -> Any:
            """Shows the requirements on several resources at once, from the rows of `method::joint_requirements`.
            """

        @staticmethod
        def profiling(rows: Any, rules: Any) -> Any:
            """Shows the effect of choosing only profiled nodes, from the rows of `method::profiling`. """

        @staticmethod
        def toleration(rows: Any) -> Any:
            """Shows the effect of tolerating short lapses, from the rows of `method::toleration`. """

        @staticmethod
        def lost_probes(found: Any) -> Any:
            """Reports how much the gain from profiling depends on lost probes, if `method::lost_probes` found that
            they matter. """

        @staticmethod
        def forecast(settings: Any, outlook: Any) -> Any:
            """Explains the predictor of `method::plan_forecast`, and shows the predictions of `method::outlook`.
            """

        @staticmethod
        def miss_rates(rows: Any, settings: Any) -> Any:
            """Shows how often predictions were too high, from the rows of `method::miss_rates`. """

        @staticmethod
        def windows(tried: Any, settings: Any) -> Any:
            """Shows the miss rates for other lengths of history, from `method::try_windows`. """

        @staticmethod
        def predictors(rows: Any) -> Any:
            """Compares your own predictor with the two built-in rules, from the rows of
            `method::compare_predictors`. """

        @staticmethod
        def other_datasets(found: Any, rules: Any, printed: Any) -> Any:
            """Shows the results of `method::repeat_on`. `printed` is `published::validation()`, to show the paper's
            results beside them, or `()`. """

        @staticmethod
        def against_paper(verdicts: Any) -> Any:
            """Sums up the `verdicts` of `claims` on generated nodes. """

class planning:
    @staticmethod
    def usual_sizes(t: Any) -> Any:
        """The default job sizes for a trace, in nodes. They are up to five powers of 4. The largest is no more
        than the median number of hosts under observation. """

    @staticmethod
    def by_size(t: Any, options: Any = ..., *, sizes: Any = ..., cost: Any = ..., restart: Any = ..., cover: Any = ..., **more: Any) -> Any:
        """A plan for each job size. Each has the job's `nodes`, the result of `best_checkpoint` (`checkpoint`),
        and the result of `spare_plan` (`spares`). The `checkpoint` is `()` if too few failures hit the job. """

    @staticmethod
    def checkpoint_on(t: Any, job: Any) -> Any:
        """Calls `best_checkpoint` on a trace with the options in `job`. It returns `()` if too few failures hit
        the job. """

    @staticmethod
    def beyond(t: Any, sizes: Any) -> Any:
        """Those of the job `sizes` that need more hosts than the trace ever had under observation at once. """

    @staticmethod
    def report(t: Any, options: Any = ..., *, sizes: Any = ..., cost: Any = ..., restart: Any = ..., cover: Any = ..., least: Any = ..., **more: Any) -> Any:
        """Writes the report's section on checkpoints and spares, and returns the plans of `by_size`. Sizes that
        are `beyond` the fleet are left to `std/scaling`. """

class policies:
    @staticmethod
    def power_of_two() -> Any:
        """The "power of two choices" policy. It draws two clusters at random, in proportion to their capacity,
        and sends the job to the one that will clear its backlog sooner. """

    @staticmethod
    def spill_over(patience: Any) -> Any:
        """Sends each job to the largest cluster that can clear its backlog within `patience` seconds. If no
        cluster can, the job goes to the one that will clear its backlog first. """

    @staticmethod
    def balanced_tasks() -> Any:
        """Keeps the number of tasks sent to each cluster in proportion to the cluster's capacity. It remembers
        what it has sent, and never looks at the queues. """

class reliability:
    @staticmethod
    def estimates(t: Any, options: Any = ..., *, least: Any = ..., level: Any = ..., **more: Any) -> availab.Table:
        """Estimates the `availability`, the mean time to failure (`mttf`) and the mean time to repair (`mttr`).
        The table has a row for each `measure`, with its `value` and the `low` and `high` ends of its confidence
        interval. """

    @staticmethod
    def report(t: Any, options: Any = ..., **more: Any) -> availab.Table:
        """Writes the report's section on availability, and returns the table of `estimates`. It takes the same
        options. """

    @staticmethod
    def warn_of_missing_fleet(t: Any) -> Any:
        """Warns if a log lists only the hosts that failed and was read without the option `fleet`. """

class review:
    class method:
        @staticmethod
        def figures(row: Any) -> Any:
            """The headline figures of a row of `by_period`, each with its `name`, `value` and `unit`. """

        @staticmethod
        def changes(t: Any, chosen: Any, options: Any = ..., **more: Any) -> Any:
            """A row for each `measure`, with its `current`, `previous` and `longer_run` values. `against_previous`
            and `against_longer_run` are "better" or "worse" for a significant change, "chance" for any other, and
            "" if there is nothing to compare. Each of the two columns has a Bonferroni correction. """

        @staticmethod
        def overall(rows: Any) -> Any:
            """Each measure's verdict against the longer run, or against the previous period where that is all there
            is. """

        @staticmethod
        def causes(t: Any, chosen: Any, options: Any = ..., **more: Any) -> Any:
            """A row for each cause, the most frequent first: its `failures` in the period, the `repeats` among
            them, the time `down` that they caused in it, its failures in the `previous` period, and the `usual`
            number for this much uptime. `against_usual` is a verdict as in `changes`. Only the eight most frequent
            causes of all the periods are tested. """

        @staticmethod
        def has_causes(rows: Any) -> Any:
            """Whether a table from `causes` names any. """

        @staticmethod
        def nodes(t: Any, chosen: Any) -> Any:
            """A row for each host that failed or was down in the period, the most `failures` first. It has the time
            `down` in the period, the failures `earlier` in the longer run, and the `causes` of its outages. """

        @staticmethod
        def open_outages(t: Any, period: Any) -> Any:
            """The outages that were open as a period ended, or as the log did if that was sooner. The longest come
            first. Each has its `host`, `start` and `cause`, its length `so_far`, and its `end` if the log shows
            one. """

        @staticmethod
        def last_entry(t: Any) -> Any:
            """The time of a log's last entry. Its window can reach further, since `to` sets that. """

        @staticmethod
        def lists_only_changes(t: Any) -> Any:
            """Whether a log says nothing while all is well. """

        @staticmethod
        def span_of(jobs: Any) -> Any:
            """The first and the last time in a table from `read_jobs`. """

        @staticmethod
        def age(t: Any, now: Any) -> Any:
            """The seconds from a log's `last_entry` until `now`. """

    class monitoring:
        @staticmethod
        def check_age(name: Any, age: Any, max_age: Any) -> Any:
            """Fails a check if a log of this `age` is stale. """

        @staticmethod
        def metrics(t: Any, current: Any, rows: Any, by_cause: Any, open: Any) -> Any:
            """The figures for `--prometheus`. """

        @staticmethod
        def job_metrics(losses: Any) -> Any:
            """The same for what `jobs::report` gave. """

    class periods:
        @staticmethod
        def choose(t: Any, options: Any = ..., *, period: Any = ..., at: Any = ..., history: Any = ..., repeat: Any = ..., **more: Any) -> Any:
            """The period to review and those before it. `periods` holds their rows of `by_period`, and the last is
            the `current` one. `previous` is the row before it, and `longer_run` sums up all the earlier periods in
            one row; either may be `()`. The result also has the periods' `kind`, a `title`, and `is_latest`, which
            is true if `at` was not given. """

        @staticmethod
        def name_of(row: Any) -> Any:
            """A row of `by_period` in words, such as "June 2025". """

        @staticmethod
        def begins_in(t: Any, rows: Any, period: Any) -> Any:
            """Which rows of `outages` begin in a period. A log can end with a failure, which then belongs to the
            last period. """

    class permutation:
        @staticmethod
        def grid(t: Any, rows: Any, repeat: Any) -> Any:
            """Cuts each of some rows of `by_period` into slots, and gives each period one more for the downtime
            that it inherited. A failure lies in the slot in which its run of repeat failures began, so that the
            slots are nearly independent. """

        @staticmethod
        def of_measure(cells: Any, measure: Any, count: Any) -> Any:
            """Tests a measure of `method::changes` in the last period against the `count - 1` periods before it. It
            gives the two-sided `p_value` and the `excess`, which is above 0 if the last period is worse; or `()`
            with nothing to test. """

        @staticmethod
        def of_rate(cells: Any, is_counted: Any, count: Any) -> Any:
            """The same for the rate of those of the grid's `failures` that a mask picks. """

    class report:
        @staticmethod
        def coverage_of_jobs(span: Any, during: Any) -> Any:
            """Warns if the `span` of a job log misses over a tenth of the time from `during.from` to `during.to`.
            """

        @staticmethod
        def coverage(t: Any, chosen: Any) -> Any:
            """Warns if the log covers only a part of the period, or far fewer hosts than in the one before. """

        @staticmethod
        def changes(t: Any, chosen: Any, rows: Any, options: Any = ..., **more: Any) -> Any:
            """The section that compares the main figures with those of earlier periods. """

        @staticmethod
        def causes(chosen: Any, rows: Any) -> Any:
            """The section on the causes of the failures, if the log names any. """

        @staticmethod
        def nodes(t: Any, chosen: Any, hosts: Any, open: Any, count: Any) -> Any:
            """The section on the worst nodes, and on the outages that were `open` when the period ended. """

class scaling:
    @staticmethod
    def by_size(model: Any, options: Any = ..., *, sizes: Any = ..., cost: Any = ..., restart: Any = ..., cover: Any = ..., runs: Any = ..., **more: Any) -> availab.Table:
        """Plans for jobs of any size on synthetic fleets. The fleets are drawn from a fleet model, at the
        failure rate that its log ended with. Each size gets a row with its `nodes`, and the medians over the
        runs of the checkpoint `interval`, the `efficiency` and the `spares`. `most_spares` is the most that any
        run needed. """

    @staticmethod
    def fleet_for(model: Any, nodes: Any) -> Any:
        """The options of `generate_trace` for a fleet that is large enough for a job on `nodes` nodes. The
        trace is as long as the model's log, or shorter if that would give over 100,000 failures. """

    @staticmethod
    def report(t: Any, model: Any, options: Any = ..., *, sizes: Any = ..., cost: Any = ..., restart: Any = ..., cover: Any = ..., runs: Any = ..., **more: Any) -> availab.Table:
        """Writes plans for jobs that are larger than a trace's fleet into the current section. It returns the
        table of `by_size`, or `()`. It takes the options of `by_size`. The `model` may be `()`. """

    @staticmethod
    def warn_if_unlike(model: Any, t: Any, runs: Any) -> Any:
        """Draws `runs` synthetic traces from a model, and warns if they all miss the failure rate of the log
        `t`. That can happen if a log mixes several fleets, or if hosts joined and left. """

class selection:
    @staticmethod
    def gaps(t: Any) -> Any:
        """Returns the lengths of the gaps between two uptimes of the same host, as a vector. """

    @staticmethod
    def per_host(t: Any) -> availab.Table:
        """Returns a row for each host that has an uptime. It gives the number of `periods`, their `median` and
        `mean`, and the `mean_gap` between them. A censored period counts with its observed length. """

    @staticmethod
    def set_sizes(t: Any, step: Any) -> Any:
        """Counts the hosts that are up, once every `step` seconds. It starts when the state of a host is first
        known. """

    @staticmethod
    def residual_period(periods: Any, age: Any) -> Any:
        """Returns the mean residual life at `age`: the mean time left of the periods that last longer than
        that. It is `()` if none does. """

    @staticmethod
    def persistence(t: Any, threshold: Any) -> Any:
        """Estimates the probability that a period longer than `threshold` is followed by another such period on
        the same host. It is `()` if no period follows a long one. """

    @staticmethod
    def migrations(u: Any, requirement: Any, options: Any = ..., *, history: Any = ..., margin: Any = ..., lost: Any = ..., leave: Any = ..., tolerate: Any = ..., wait: Any = ..., previous: Any = ..., runs: Any = ..., seed: Any = ..., **more: Any) -> availab.Table:
        """Replays a service under four ways of selecting its node, and returns a row for each. A row has the
        mean number of `migrations` with its 95% confidence interval (`low`, `high`), and the migrations
        `per_day`. It also has the shares of time with the requirement met (`served`) and without a node
        (`waiting`). """

class seti:
    @staticmethod
    def clusters() -> Any:
        """The paper's six clusters of hosts, as `simulate_broker` takes them. Each has the distributions of
        uptime and downtime from Table 4, and the mean number of nodes from Table 5. """

    @staticmethod
    def host_counts() -> Any:
        """How many of the 35,686 hosts that passed the paper's tests fell into each cluster. """

    @staticmethod
    def mean_cycles() -> Any:
        """The mean number of cycles in a host's life, for each cluster. A cycle is one uptime and one downtime.
        The life is as long as it must be to give Table 5's mean number of nodes over the trace's 641 days. """

    @staticmethod
    def random_hosts(hosts: Any) -> availab.Trace:
        """A synthetic trace of about `hosts` independent hosts, drawn from the six clusters in the paper's
        proportions. Each host has at least 30 uptimes and downtimes. The attribute `planted` is its true
        cluster, from 1 to 6. """

    @staticmethod
    def population(*arguments: Any, **options: Any) -> Any:
        """A synthetic trace like that of `random_hosts`, in which a share `not_random` of the hosts are not
        random. The attribute `kind` describes a host's uptimes: "random", "trend" (they grow tenfold over its
        life), "persistent" (autocorrelated) or "periodic" (a cycle of seven). The attributes `venue`,
        `time_zone` and `gflops` are drawn independently of everything else. """

    @staticmethod
    def workload(per_hour: Any, mean: Any, sd: Any) -> Any:
        """The jobs of the paper's Table 6, as options for `simulate_broker`. They arrive at a rate of
        `per_hour`. Run times follow a normal distribution with this `mean` and standard deviation `sd`, in
        seconds. Negative times are drawn again, and the distribution is rescaled to keep its mean. """

    class method:
        @staticmethod
        def generate(options: Any = ..., *, hosts: Any = ..., not_random: Any = ..., long_lived: Any = ..., benchmark_every: Any = ..., **more: Any) -> Any:
            """Generates hosts from the published models, mixed with hosts that are not random. Each host pauses for
            one minute after every `benchmark_every` of uptime. The other options are those of `seti::population`.
            """

        @staticmethod
        def clean(trace: Any, options: Any = ..., *, benchmark_every: Any = ..., benchmark_gap: Any = ..., **more: Any) -> Any:
            """Removes the pauses in which the SETI@home client runs a benchmark. These are outages of at most
            `benchmark_gap` that follow `benchmark_every` of uptime. It returns the cleaned `trace`, with counts of
            its hosts, its failures and the outages removed. """

        @staticmethod
        def screen(trace: Any, options: Any = ..., *, least: Any = ..., tests: Any = ..., significance: Any = ..., least_hosts: Any = ..., by: Any = ..., **more: Any) -> Any:
            """Keeps the hosts that pass every test of randomness, and returns them as the trace `random`. It also
            returns the `counts` of hosts at each stage, and the share of hosts that pass each test. """

        @staticmethod
        def cluster(trace: Any, options: Any = ..., *, metric: Any = ..., size: Any = ..., tree_hosts: Any = ..., most: Any = ..., seed: Any = ..., **more: Any) -> Any:
            """Clusters hosts as the paper does: by k-means on a random sample of each host's uptimes. `best` is the
            partition with the highest Dunn index, and `six` is the one whose number of clusters is nearest to the
            paper's six. """

        @staticmethod
        def partitions(samples: Any, leaves: Any, ks: Any, metric: Any) -> Any:
            """Runs k-means on the samples for each number of clusters in `ks`. It starts from a hierarchical
            clustering (`tree`) of the hosts at the positions `leaves`. Both `cluster` and `sensitivity` call it, so
            a change here affects both. """

        @staticmethod
        def sensitivity(clustering: Any, options: Any = ..., *, hosts: Any = ..., truth: Any = ..., **more: Any) -> Any:
            """Repeats k-means with other distances and sample sizes, on the same sample of uptimes. One more run
            draws a new sample, which shows how much of a difference is due to chance. """

        @staticmethod
        def cluster_jointly(clustering: Any) -> Any:
            """Clusters the hosts of the tree by their uptimes and downtimes together. The distance between two
            hosts is the length of the vector of those two distances. It gives the `k` with the best Dunn index and
            the `sizes` of its clusters, or `()` if too few hosts have enough downtimes. """

        @staticmethod
        def planted_partition(trace: Any) -> Any:
            """The true clusters of generated hosts: those from whose models they were drawn. """

        @staticmethod
        def agreement(a: Any, b: Any) -> Any:
            """The adjusted Rand index of two partitions, over the hosts that both have. """

        @staticmethod
        def recovery(by_distance: Any, by_likelihood: Any, planted: Any) -> Any:
            """Measures how well each way of clustering finds the true clusters, by the adjusted Rand index. The
            last row is for a classifier that knows the true distributions (the Bayes classifier). """

        @staticmethod
        def fit_clusters(trace: Any, partition: Any, options: Any = ..., **more: Any) -> Any:
            """Fits distributions to the uptimes and downtimes of each of the `clusters`, and of `all` their hosts
            together. Each result has its `trace`, its `fits`, and a model that the simulators take: `nodes`, `up`
            and `down`. """

        @staticmethod
        def p_values(fitted: Any) -> Any:
            """Measures goodness of fit as the paper does. For each cluster and family of distributions, it averages
            the p-values of the Anderson-Darling and Kolmogorov-Smirnov tests over samples of 30. It returns them
            for `up` and for `down`. """

        @staticmethod
        def pool_published_models() -> Any:
            """Draws a million uptimes (`up`) and downtimes (`down`) from the paper's six models together. Each
            model contributes in proportion to how often its nodes fail. """

        @staticmethod
        def pool(fitted: Any) -> Any:
            """The uptimes and downtimes of all the fitted hosts. As in the paper, censored lengths count as if they
            were complete. """

        @staticmethod
        def compare_attributes(trace: Any, partition: Any, options: Any = ..., *, ignore: Any = ..., **more: Any) -> Any:
            """For each attribute that varies between hosts, a `test` of its independence from the clusters. A
            numeric attribute, such as a speed, is divided into quartiles for the test, and comes with its `values`.
            """

        @staticmethod
        def published_clusters(trace: Any, works: Any) -> Any:
            """The paper's six models, each with its amount of `work` and the `trace` of the hosts that were drawn
            from it. """

        @staticmethod
        def divisible_jobs(clusters: Any, options: Any = ..., *, runs: Any = ..., replay: Any = ..., equal_parts: Any = ..., **more: Any) -> Any:
            """The completion times of one divisible job on each cluster, by Kleinrock's formula (`theory`) and by
            simulation (`model`). A cluster with no `work` gets one day's work. """

        @staticmethod
        def make_grid(clusters: Any, tasks: Any, options: Any = ..., *, fluid_jobs: Any = ..., pinned_jobs: Any = ..., replay: Any = ..., **more: Any) -> Any:
            """Joins the clusters into one system for `broker` to run on. It has a workload for each kind of task,
            which is given by its `mean` and `sd`. Jobs are scaled to the system's capacity, so that an arrival rate
            means the same load as in the paper. """

        @staticmethod
        def broker(grid: Any, options: Any = ..., **more: Any) -> Any:
            """One run of `simulate_broker` on a grid from `make_grid`. """

        @staticmethod
        def broker_curves(grid: Any, options: Any = ..., **more: Any) -> Any:
            """For each service and kind of task, a table of `points`: the mean completion time under each of the
            `policies` at each of the `rates`. The default policies are the paper's three. """

        @staticmethod
        def compare_policies(grid: Any, options: Any = ..., *, rate: Any = ..., policies: Any = ..., **more: Any) -> Any:
            """Makes a longer run of each policy at one arrival `rate`. The results `pinned` and `fluid` map each
            policy to its run with that service. If the grid has a trace, `trace` does the same for pinned service
            on it. The `policies` must include the paper's three. """

        @staticmethod
        def usual_remedies() -> Any:
            """Six remedies for the tasks that hold up a job, which are not in the paper. Each has a `name`, and
            `rules` that are options of `simulate_broker`. A remedy that extends another comes after it, since the
            report names the first of those that tie. """

        @staticmethod
        def try_remedies(grid: Any, remedies: Any, options: Any = ..., *, rate: Any = ..., jobs: Any = ..., runs: Any = ..., **more: Any) -> Any:
            """Simulates pinned service under the Billiard policy, first with no remedy and then with each one, on
            the same jobs and failures. Each row has the `mean` completion time, and its `ratio` to that of the
            first row with a 95% confidence interval from `low` to `high`. It also has the `wasted` work as a share
            of the work that the jobs need, and whether any run was `overloaded`. """

        @staticmethod
        def discovery_figures(screened: Any, clustering: Any, jointly: Any, pooled: Any) -> Any:
            """Our figures for the paper's claims about screening, clustering and fitting. `pooled` is from `pool`
            or `pool_published_models`, or is `()`. """

        @staticmethod
        def simulation_figures(jobs: Any, busy: Any) -> Any:
            """Our figures for the paper's claims about the divisible jobs and the brokers. """

    class published:
        @staticmethod
        def works() -> Any:
            """The work of the divisible job on each of the six clusters (Section 8.1). """

        @staticmethod
        def completion_hours() -> Any:
            """The mean simulated completion time of that job on each cluster, in hours (Table 5). """

        @staticmethod
        def tasks() -> Any:
            """The mean and standard deviation of the run time, for the two kinds of task (Table 6). """

        @staticmethod
        def claims(origin: Any) -> Any:
            """The paper's claims, for `claims`. The tolerances are ours. The `origin` of the hosts is "generated",
            "seti" for the paper's own trace, or "other". """

    class report:
        @staticmethod
        def title(input: Any) -> Any:
            """Sets the report's title from the name of its input. """

        @staticmethod
        def introduction(origin: Any) -> Any:
            """Cites the paper, and says whether the data are real or generated. """

        @staticmethod
        def cleaning(cleaned: Any, origin: Any) -> Any:
            """Says which outages `method::clean` removed. """

        @staticmethod
        def screening(screened: Any, origin: Any) -> Any:
            """Shows which hosts `method::screen` kept, and their uptimes and downtimes. """

        @staticmethod
        def kmeans_clusters(found: Any) -> Any:
            """Shows the dendrogram and the Dunn index from `method::cluster`. """

        @staticmethod
        def sensitivity(found: Any) -> Any:
            """Shows how much the clusters of k-means depend on the distance and the sample, from
            `method::sensitivity`. """

        @staticmethod
        def joint_clustering(found: Any) -> Any:
            """Describes the clusters from `method::cluster_jointly`. """

        @staticmethod
        def likelihood(mixture: Any, clustering: Any, recovery: Any) -> Any:
            """Compares the mixture model with k-means. `recovery` is from `method::recovery`, or is `()`. """

        @staticmethod
        def cluster_models(fitted: Any, clusterer: Any, clustering: Any) -> Any:
            """Shows the models from `method::fit_clusters`. `clusterer` is "kmeans" or "mixture". """

        @staticmethod
        def goodness_of_fit(fitted: Any, p_values: Any) -> Any:
            """Shows how well each family of distributions fits each cluster. `p_values` is from `method::p_values`.
            """

        @staticmethod
        def attributes(compared: Any, origin: Any) -> Any:
            """Shows whether the clusters are related to attributes of the hosts, from `method::compare_attributes`.
            """

        @staticmethod
        def divisible_jobs(jobs: Any, origin: Any, published: Any = ...) -> Any:
            """Shows the completion times from `method::divisible_jobs`. `published` has the paper's times in hours,
            or is `()`. """

        @staticmethod
        def published_jobs(jobs: Any, published: Any) -> Any:
            """Compares the simulated completion times on the paper's six models with the `published` ones, which
            are in hours. """

        @staticmethod
        def broker_curves(curves: Any) -> Any:
            """Plots the mean completion time against the arrival rate of jobs, from `method::broker_curves`. """

        @staticmethod
        def policies(busy: Any, origin: Any) -> Any:
            """Compares the routing policies at one arrival rate, from `method::compare_policies`. """

        @staticmethod
        def remedies(tried: Any) -> Any:
            """Compares the remedies for slow tasks, from `method::try_remedies`. """

class synthetic:
    @staticmethod
    def independent(t: Any, options: Any = ..., *, hosts: Any = ..., up: Any = ..., seed: Any = ..., **more: Any) -> availab.Trace:
        """A synthetic trace of independent, identical hosts over the same period as `t`. Uptimes follow the
        best-fitting distribution that has a finite mean, scaled to the trace's MTTF. Repair times are drawn
        from those of the trace. """

    @staticmethod
    def correlated(t: Any, options: Any = ..., *, hosts: Any = ..., model: Any = ..., seed: Any = ..., **more: Any) -> availab.Trace:
        """A synthetic trace with correlated failures, from a `failure_model` of the whole fleet. A larger trace
        is made of several fleets of the original size, which fail independently of each other. A smaller one is
        part of one fleet. """

    @staticmethod
    def measures(t: Any, options: Any = ..., *, relapse: Any = ..., within: Any = ..., nodes: Any = ..., cost: Any = ..., restart: Any = ..., cover: Any = ..., **more: Any) -> Any:
        """The measures on which the report compares a trace with synthetic ones, such as its `mttf`, its share
        of repeat failures (`relapses`) and its share of correlated failures (`together`). Any that cannot be
        computed is `()`. """

    @staticmethod
    def report(t: Any, options: Any = ..., *, relapse: Any = ..., within: Any = ..., nodes: Any = ..., cost: Any = ..., restart: Any = ..., cover: Any = ..., runs: Any = ..., near: Any = ..., least: Any = ..., model: Any = ..., **more: Any) -> Any:
        """Writes the report's section on synthetic traces. It returns the `measures` of the real trace
        (`source`), and their medians over the runs of three models: `independent`, `correlated` and `fleet`. It
        returns `()` if none fits. """

class trends:
    @staticmethod
    def contrast(t: Any, by: Any, is_first: Any) -> Any:
        """Compares the failure rate in two parts of the day or the week. The closure `is_first` picks the rows
        of `calendar_summary` that make up the first part. The result has the `ratio` of the first part's rate
        to the other's, and the `p_value` of a t-test over up to twenty periods of whole days or weeks. It is
        `()` if no test can be made. """

    @staticmethod
    def report(t: Any, options: Any = ..., *, least: Any = ..., significance: Any = ..., daytime: Any = ..., **more: Any) -> Any:
        """Writes the report's section on trends. It returns the `trend` from `trend_test`, and the results of
        `contrast` for `daytime` and for `weekdays`. Each is `()` if that test was not made. """

class volatile:
    @staticmethod
    def pool(source: Any) -> Any:
        """Summarises a work trace for the other functions. In an ordinary trace, hosts work at full speed while
        they are up. It returns the number of `hosts`, their mean delivered `rate`, their mean full `speed`, and
        the `lengths` of the uptimes in operations. A censored uptime counts with its observed length. The other
        functions take any map with these four fields. """

    @staticmethod
    def work_rate(pool: Any, size: Any, overhead: Any) -> Any:
        """Returns the useful operations per second of the whole pool. Each task has `size` operations (a number
        or a vector), and starts after `overhead` seconds. A failed task counts as completely wasted. """

    @staticmethod
    def equivalent_nodes(pool: Any, size: Any, overhead: Any) -> Any:
        """Returns the number of dedicated nodes that would do as much useful work as the pool (its cluster
        equivalence). The nodes have the pool's mean speed, and no overhead. """

    @staticmethod
    def best_size(pool: Any, overhead: Any, formula: Any = ...) -> Any:
        """Finds the task `size` with the highest rate of useful work. It also returns that `work_rate`, the
        equivalent `nodes`, and the range of sizes from `low` to `high` that come within 1% of that rate.
        `formula` is a closure to use in place of `work_rate`, and is given a vector of sizes. """

    @staticmethod
    def cumulative_power(work: Any) -> availab.Table:
        """Shows how the work is divided among the hosts. Each row is for a share of the `hosts`, from none to
        all. It gives the share of the work that they deliver if the most productive hosts come first
        (`by_rate`), and if the fastest come first (`by_speed`). """
