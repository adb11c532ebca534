const WEIGHTS = array(0.25, 0.5, 0.25);
var<private> count: i32;

fn next() -> i32 {
    count++;
    return count;
}

fn scaled(by: f32) -> array<f32, 2> {
    return array(by, by * 2);
}

fn swap(pair: ptr<function, vec2f>) {
    *pair = pair.yx;
}

@fragment
fn main(@location(0) x: f32) -> @location(0) vec2f {
    var sum = vec2f(x % 2);
    for (var i = 0; i < 3; i++) {
        sum.x += WEIGHTS[i] * scaled(x)[1];
    }
    for (var i = 0u; i < 2; i++) {
        swap(&sum);
    }
    loop {
        let step = count * 2 + next();
        switch step {
            case 1, 2 {
                continue;
            }
            case 3 {
                discard;
            }
            default {}
        }
        if sum.x > 9 && next() > 2 {
            break;
        }
        continuing {
            sum.y -= f32(step);
            break if sum.y < 0;
        }
    }
    return sum;
}
