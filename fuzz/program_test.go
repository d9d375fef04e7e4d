package fuzz_test

import (
	"bufio"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mfcheck/mfcheck/check"
	"github.com/mfcheck/mfcheck/ci"
	"github.com/mfcheck/mfcheck/fuzz"
)

// The test binary is its own program under test: "as BEHAVIOUR [FILE]".
func TestMain(m *testing.M) {
	if len(os.Args) > 2 && os.Args[1] == "as" {
		behave(os.Args[2], os.Args[len(os.Args)-1])
		return
	}
	os.Exit(m.Run())
}

// behave answers tv, and misbehaves on three states or more.
func behave(behaviour, file string) {
	switch behaviour {
	case "floats":
		_ = fuzz.Serve(floatSolver{strings.TrimPrefix(file, "floats")}, os.Stdin, os.Stdout)
		return
	case "oracle":
		_ = fuzz.Oracle(os.Stdin, os.Stdout)
		return
	case "cannot-start":
		fmt.Fprintln(os.Stderr, "no module named numpy")
		os.Exit(1)
	case "silent":
		time.Sleep(time.Minute)
	case "slow-start":
		time.Sleep(1200 * time.Millisecond)
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		var request struct {
			ID     int
			Op     string
			Mu, Nu []float64
		}
		_ = json.Unmarshal(lines.Bytes(), &request, json.MatchCaseInsensitiveNames(true))
		reply := func(text string) { fmt.Printf(`{"id": %d, %s}`+"\r\n\n", request.ID, text) }
		value, _ := floatSolver{}.TV(request.Mu[:len(request.Nu)], request.Nu)
		right := fmt.Sprint(`"error": null, "value": `, value)
		if behaviour == "crash-always" {
			os.Exit(7)
		} else if _, err := os.Stat(file); behaviour == "crash-once" && err != nil {
			_ = os.WriteFile(file, nil, 0o600)
			os.Exit(7)
		} else if request.Op != "tv" || behaviour == "nothing" {
			reply(`"unsupported": true`)
		} else if len(request.Mu) < 3 {
			reply(right)
		} else {
			misbehave(behaviour, file, reply, right)
		}
	}
}

func misbehave(behaviour, file string, reply func(string), right string) {
	switch behaviour {
	case "crash":
		fmt.Fprintln(os.Stderr, "index out of range")
		os.Exit(7)
	case "hang":
		child := exec.Command(os.Args[0], "as", "silent")
		child.Stdout = os.Stdout
		_ = child.Start()
		list, _ := os.OpenFile(file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		fmt.Fprintln(list, child.Process.Pid, os.Getpid())
		time.Sleep(time.Minute)
	case "flood":
		for chunk := make([]byte, 1<<16); ; {
			os.Stdout.Write(chunk)
		}
	case "noisy":
		os.Stderr.Write(make([]byte, 1<<17))
		reply(right)
	case "junk":
		fmt.Println("solving...")
		reply(right)
	case "trailing":
		reply(right + "}\n{")
	case "duplicate-key":
		reply(`"value": 7, ` + right)
	case "other-id":
		fmt.Println(`{"id": -1, "value": 0}`)
	case "nan":
		reply(`"value": NaN`)
	case "error":
		reply(`"error": "too big"`)
	case "declines":
		reply(`"unsupported": true`)
	default:
		reply(right)
	}
}

func startProgram(t *testing.T, options fuzz.Options, words ...string) (*fuzz.Program, error) {
	program, err := fuzz.Start(t.Context(), append([]string{os.Args[0], "as"}, words...), options)
	if err == nil {
		t.Cleanup(program.Close)
	}
	return program, err
}

func runProgram(t *testing.T, options fuzz.Options, jobs int, words ...string) (results []*check.Result) {
	t.Helper()
	program, err := startProgram(t, options, words...)
	if err != nil {
		t.Fatal(err)
	}
	for _, claim := range program.Claims {
		results = append(results, check.Run(t.Context(), claim, check.Settings{Cases: 40, Jobs: jobs}))
	}
	return results
}

var onlyTV = fuzz.Options{Ops: []string{"tv"}, MaxStates: 4}

func TestAMisbehavingProgramIsAFailureWithItsSmallestInput(t *testing.T) {
	for behaviour, note := range map[string]string{
		"crash":         "crash: it exited (exit status 7); its standard error ends:\n  index out of range",
		"flood":         "flood: it flooded its output",
		"junk":          `junk: "solving...`,
		"trailing":      "follows the reply",
		"duplicate-key": `the duplicate key "value"`,
		"other-id":      "does not repeat the id",
		"nan":           `malformed answer: value: "NaN" is not a number`,
		"error":         `error: the problem is well posed, and the reply is "too big"`,
	} {
		t.Run(behaviour, func(t *testing.T) {
			requireFailure(t, runProgram(t, onlyTV, 1, behaviour)[0], note)
		})
	}
}

// requireFailure requires a replayable failure that has shrunk to three states.
func requireFailure(t *testing.T, result *check.Result, note string) {
	t.Helper()
	if result.Verdict != check.Refuted || !strings.Contains(result.Refutation.Outcome.Note, note) {
		t.Fatalf("the verdict is %s, with %+v; expected the note %q", result.Verdict, result.Refutation, note)
	}
	var stored struct{ Request struct{ Mu []int } } // integer masses, so it has shrunk to a point
	if err := json.Unmarshal(result.Refutation.Case, &stored, json.MatchCaseInsensitiveNames(true)); err != nil || len(stored.Request.Mu) != 3 {
		t.Errorf("it has not shrunk (%v):\n%s", err, result.Refutation)
	}
	claim, _ := fuzz.Stored(check.Counterexample{Claim: result.Name})
	if again, err := claim.Trial.Replay(result.Refutation.Case); err != nil || again.Outcome.Status != check.StatusRefuted {
		t.Errorf("the replay gives %+v, %v", again.Outcome, err)
	}
}

func TestAHangIsShrunkAndStoppedWithItsChildren(t *testing.T) {
	t.Parallel()
	options, list := onlyTV, filepath.Join(t.TempDir(), "pids")
	options.Timeout = time.Second
	requireFailure(t, runProgram(t, options, 1, "hang", list)[0], "hang: no reply came in 1s")
	pids, err := os.ReadFile(list)
	if err != nil || runtime.GOOS != "linux" {
		t.Skip("processes are listed only on Linux")
	}
	for pid := range strings.FieldsSeq(string(pids)) {
		if command, _ := os.ReadFile("/proc/" + pid + "/cmdline"); strings.Contains(string(command), os.Args[0]) {
			t.Errorf("process %s is still running", pid)
		}
	}
}

func TestExitStatuses(t *testing.T) {
	slow := onlyTV
	slow.Timeout = time.Second
	for i, test := range []struct {
		behaviour      string
		options        fuzz.Options
		claims, status int
	}{
		{"right", fuzz.Options{}, 1, check.ExitOK},
		{"noisy", onlyTV, 1, check.ExitOK},
		{"slow-start", slow, 1, check.ExitOK},
		{"right", fuzz.Options{Ops: []string{"tv", "flow"}}, 2, check.ExitInconclusive},
		{"right", fuzz.Options{Ops: []string{"tv"}, Relative: map[string]float64{"tv": 10}}, 1, check.ExitInconclusive},
		{"declines", onlyTV, 1, check.ExitInconclusive},
		{"nothing", fuzz.Options{}, len(fuzz.Operations()), check.ExitInconclusive},
		{"crash-always", onlyTV, 1, check.ExitRefuted},
		{"crash-once", onlyTV, 1, check.ExitRefuted},
	} {
		t.Run(strconv.Itoa(i)+test.behaviour, func(t *testing.T) {
			t.Parallel()
			results := runProgram(t, test.options, 2, test.behaviour, filepath.Join(t.TempDir(), "crashed"))
			var campaign ci.Result
			for _, r := range results {
				campaign.Claims = append(campaign.Claims, &ci.Claim{Result: *r})
			}
			if status := campaign.ExitStatus(); status != test.status || len(results) != test.claims {
				t.Errorf("exit status %d on %d claims, expected %d on %d: %+v", status, len(results), test.status, test.claims, results[0])
			}
		})
	}
}

func TestAProgramThatCannotBeTestedIsAnError(t *testing.T) {
	if _, err := startProgram(t, fuzz.Options{}, "cannot-start"); err == nil || !strings.Contains(err.Error(), "no module named numpy") {
		t.Errorf("a failed start gives %v", err)
	}
	if _, err := startProgram(t, fuzz.Options{StartupTimeout: 100 * time.Millisecond}, "silent"); err == nil || !strings.Contains(err.Error(), "flush") {
		t.Errorf("silence gives %v", err)
	}
	if _, err := fuzz.Start(t.Context(), []string{"no-such-program"}, fuzz.Options{}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program gives %v", err)
	}
}

func TestTotalsAreExactOnlyForAProgramThatAnswersInFractions(t *testing.T) {
	for behaviour, expected := range map[string]bool{"oracle": false, "floats": true} {
		result := runProgram(t, fuzz.Options{Ops: []string{"transport"}}, 1, behaviour)[0]
		if result.Verdict != check.Holds || strings.Contains(result.Scope, "total is not exactly 1") != expected {
			t.Errorf("%s: the verdict is %s, and the scope is %s", behaviour, result.Verdict, result.Scope)
		}
	}
}

func TestJobsChangeNothing(t *testing.T) {
	options := fuzz.Options{Ops: []string{"tv", "transport"}}
	one, many := runProgram(t, options, 1, "floats", "big-m"), runProgram(t, options, 5, "floats", "big-m")
	if diff := cmp.Diff(one, many); diff != "" || one[1].Verdict != check.Refuted {
		t.Errorf("the verdict is %s, and the results differ by:\n%s", one[1].Verdict, diff)
	}
}

func TestDecliningACounterexampleDoesNotFixIt(t *testing.T) {
	found := runProgram(t, onlyTV, 1, "nan")[0]
	options := fuzz.Options{Ops: []string{"tv"}, MaxStates: 2}
	for behaviour, expected := range map[string]check.Verdict{"right": check.Holds, "declines": check.Undecided} {
		program, err := startProgram(t, options, behaviour)
		if err == nil {
			_, err = program.Claims[0].Trial.Replay(found.Refutation.Case)
		}
		if err != nil {
			t.Fatal(err)
		}
		if actual := check.Run(t.Context(), program.Claims[0], check.Settings{Cases: 40}).Verdict; actual != expected {
			t.Errorf("%s: the verdict is %s, expected %s", behaviour, actual, expected)
		}
	}
}
